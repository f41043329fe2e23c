/* Starting the engine, and entering it from C. */
#include "vm/engine/engine.h"

#include <assert.h>
#include <string.h>

#include "loader/loader.h"
#include "runtime/exception.h"
#include "runtime/options.h"
#include "runtime/upcalls.h"
#include "vm/engine/assembler.h"
#include "vm/engine/call.h"
#include "vm/engine/decoder.h"
#include "vm/engine/known.h"
#include "vm/engine/passes.h"
#include "vm/engine/run.h"

EngineKnown engine_known;

/* The `leave` after the call that every entry frame seems to be making. */
static const uint8_t *entry_return_pc;

const char *engine_init(void)
{
    engine_run(NULL);
    Assembler a = {0};
    assembler_emit(&a, &(Instruction){OP_call_static_0, ENTRY_RESULT});
    assembler_emit(&a, &(Instruction){OP_leave});
    Code *code = assembler_finish(&a, NULL, ENTRY_FRAME_SLOTS);
    assembler_release(&a);
    if (!code)
        return "no room for threaded code";
    entry_return_pc = code->instructions + code->sites[1].offset;
    const char *problem = passes_parse(options.passes);
    /* A census reads all code when the program ends. */
    if (passes.census)
        loader_keep_all_classes();
    return problem;
}

bool engine_invoke(Thread *t, Method *method, const Value *arguments, Value *result)
{
    assert(!t->exception);
    if (!thread_check_native_stack(t) || !decode_method(t, method))
        return false;
    const uint8_t *saved_pc = t->pc;
    Value *saved_fp = t->java_stack.fp;
    Value *entry = saved_pc ? saved_fp + code_at(saved_pc)->frame_slots : t->java_stack.base;
    Value *fp = entry + ENTRY_FRAME_SLOTS;
    if (fp > t->java_stack.limit)
        return throw_stack_overflow(t);
    entry[ENTRY_SAVED_PC].bits = (uintptr_t)saved_pc;
    entry[ENTRY_SAVED_DISTANCE].j = entry - saved_fp;
    entry[ENTRY_RESULT].bits = 0;
    entry[ENTRY_RETURN_PC].bits = (uintptr_t)entry_return_pc;
    for (unsigned i = 0; i < method->argument_count; i++)
        fp[i] = arguments[i];

    t->pc = method_area_at(method_entry(method));
    t->java_stack.fp = fp;
    engine_run(t);
    t->pc = saved_pc;
    t->java_stack.fp = saved_fp;
    if (result)
        *result = entry[ENTRY_RESULT];
    return !t->exception;
}

bool engine_class_linked(Thread *t, Class *class)
{
    for (unsigned i = 0; options.decode_eager && i < class->method_count; i++) {
        Method *method = &class->methods[i];
        if (method->code_attribute && !decode_method(t, method))
            return false;
    }
    return true;
}
