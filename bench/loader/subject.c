#include "bench/loader/subject.h"

#include <stdlib.h>

#include "loader/parse/class_file.h"
#include "loader/verify/verification.h"
#include "runtime/upcalls.h"
#include "tests/unit/loader/verify/bare_vm.h"

struct Subject {
    Thread *t;
    Class *class;
    Span file;
};

Subject *subject_new(const char *name)
{
    Subject *subject = xmalloc(sizeof(Subject));
    subject->t = thread_current() ?: bare_vm_start(TEST_JDK);
    subject->class = loader_load_boot_class(subject->t, symbol_from(name));
    /* The file ends with the class's attributes. */
    AttributeWalk walk = attribute_walk_begin(subject->class->attributes);
    while (attribute_walk_next(&walk))
        continue;
    subject->file = (Span){subject->class->pool->file, (uint32_t)(walk.next - subject->class->pool->file)};
    subject_verify(subject);
    return subject;
}

void subject_free(Subject *subject)
{
    free(subject);
}

size_t subject_file_bytes(const Subject *subject)
{
    return subject->file.length;
}

size_t subject_code_bytes(const Subject *subject)
{
    size_t bytes = 0;
    for (uint32_t i = 0; i < subject->class->method_count; i++)
        if (subject->class->methods[i].code_attribute)
            bytes += method_body(&subject->class->methods[i]).length;
    return bytes;
}

static bool parse(const Subject *subject, CheckLevel level)
{
    ClassFile file;
    ParseError error = class_file_parse(&file, subject->file, &(ParseOptions){.level = level});
    free(error.message);
    free(file.pool);
    return !error.error_class;
}

bool subject_parse_trusted(const Subject *subject)
{
    return parse(subject, CHECK_OUTLINE);
}

bool subject_parse_checked(const Subject *subject)
{
    return parse(subject, CHECK_NAMES);
}

bool subject_verify(const Subject *subject)
{
    Refusal refusal;
    bool accepted = verify_by_type_checking(subject->t, subject->class, &refusal);
    free(refusal.message);
    return accepted;
}
