#include "bench/engine/subject.h"

#include "runtime/upcalls.h"
#include "tests/unit/loader/verify/bare_vm.h"
#include "vm/code/assembler.h"
#include "vm/decode/decoder.h"

Class *subject_load(const char *name)
{
    Class *subject = loader_load_boot_class(thread_current() ?: bare_vm_start(TEST_JDK), symbol_from(name));
    if (!subject)
        fatal("cannot load %s", name);
    return subject;
}

size_t subject_bytecode_bytes(const Class *subject)
{
    size_t bytes = 0;
    for (uint32_t i = 0; i < subject->method_count; i++)
        if (subject->methods[i].code_attribute)
            bytes += method_body(&subject->methods[i]).length;
    return bytes;
}

/* Nothing runs in this VM, so published code can be taken back. */
static bool decode_and_forget(Thread *t, Method *method)
{
    if (!decode_method(t, method))
        return false;
    Code *code = method->code;
    bool has_instructions = code->site_count > 0;
    method->entry = 0;
    method->code = NULL;
    code_free(code);
    return has_instructions;
}

bool subject_decode(Class *subject)
{
    Thread *t = thread_current();
    for (uint32_t i = 0; i < subject->method_count; i++)
        if (subject->methods[i].code_attribute && !decode_and_forget(t, &subject->methods[i]))
            return false;
    return true;
}
