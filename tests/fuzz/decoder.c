/* Decodes each method of a sound class, and finds its live slots. */
#include "vm/decode/decoder.h"

#include "tests/fuzz/subject.h"
#include "vm/decode/liveness.h"

/* Only arguments hold anything on entry. The collector would follow garbage in any other live slot. */
static void check_entry(const Method *method, const Liveness *liveness)
{
    for (LiveWalk walk = live_slots(liveness, liveness->sites[0].before); live_walk_next(&walk);)
        if (walk.slot >= method->argument_count)
            fatal("%s reads slot %u before it writes it", method_external_name(method), walk.slot);
}

static void decode_methods(Thread *t, Class *class)
{
    for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (!method->code_attribute)
            continue;
        if (!decode_method(t, method))
            fatal("cannot decode %s", method_external_name(method));
        check_entry(method, engine_liveness(method->code));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    subject_verify(bytes, length, decode_methods);
    return 0;
}
