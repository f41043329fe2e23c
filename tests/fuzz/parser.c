/* Parses the input at each level that is meant for untrusted files. */
#include <stdlib.h>

#include "loader/parse/class_file.h"
#include "tests/fuzz/subject.h"

/* Names are interned for good, behind tagged pointers that the leak checker cannot follow. */
EXPORT const char *ignored_leaks(void) __asm__("__lsan_default_suppressions");

const char *ignored_leaks(void)
{
    return "leak:symbol_intern";
}

static bool parses(Span bytes, CheckLevel level)
{
    ClassFile file;
    ParseError error = class_file_parse(&file, bytes, &(ParseOptions){.level = level, .allow_preview = true});
    free(error.message);
    if (!error.error_class)
        free(file.pool);
    return !error.error_class;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    bool refused = false;
    for (CheckLevel level = CHECK_STRUCTURE; level <= CHECK_NAMES; level++) {
        bool accepted = parses((Span){bytes, (uint32_t)length}, level);
        if (accepted && refused)
            fatal("level %d accepts a file that a laxer one refuses", level);
        refused = !accepted;
    }
    return 0;
}
