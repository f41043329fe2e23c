/* Starting the engine, and entering it from C. */
#include "vm/run/engine.h"

#include <assert.h>
#include <string.h>

#include "loader/construct/class_memory.h"
#include "runtime/objects/exception.h"
#include "runtime/options/options.h"
#include "runtime/upcalls.h"
#include "vm/code/assembler.h"
#include "vm/code/passes.h"
#include "vm/code/upcalls.h"
#include "vm/decode/decoder.h"
#include "vm/pack/pack_file.h"
#include "vm/run/call.h"
#include "vm/run/engine_choice.h"
#include "vm/run/hints.h"
#include "vm/run/packed.h"
#include "vm/run/raw_access.h"
#include "vm/run/run.h"

/* The `leave` after the call that every entry frame seems to be making. */
static const uint8_t *entry_return_pc;
/* Returns its first slot. Code after a call expects the result in an accumulator, which only the engine can
 * set. */
static const uint8_t *return_value_pc;

const char *engine_init(void)
{
    const char *problem = passes_parse(options.passes) ?: engine_choose() ?: packed_init();
    if (problem)
        return problem;
    Assembler a = {0};
    assembler_emit(&a, &(Instruction){OP_call_static_0, ENTRY_RESULT});
    assembler_emit(&a, &(Instruction){OP_leave});
    assembler_emit(&a, &(Instruction){OP_return_value, 0, 1, {{0}}});
    Code *code = assembler_finish(&a, NULL, ENTRY_FRAME_SLOTS);
    assembler_release(&a);
    if (!code)
        return "no room for threaded code";
    entry_return_pc = code->instructions + code->sites[1].offset;
    return_value_pc = code->instructions + code->sites[2].offset;
    /* A census reads all code when the program ends. */
    if (passes.census)
        loader_keep_all_classes();
    return NULL;
}

Value *engine_next_frame(const Thread *t)
{
    return t->pc ? t->java_stack.fp + code_at(t->pc)->frame_slots : t->java_stack.base;
}

void engine_push_entry(Thread *t, Value *entry, const uint8_t *pc, Value *fp)
{
    entry[ENTRY_SAVED_PC].bits = (uintptr_t)t->pc;
    entry[ENTRY_SAVED_DISTANCE].j = entry - t->java_stack.fp;
    entry[ENTRY_RESULT].bits = 0;
    entry[ENTRY_RETURN_PC].bits = (uintptr_t)entry_return_pc;
    t->pc = pc;
    t->java_stack.fp = fp;
}

void engine_return_value(Thread *t, Value value)
{
    t->java_stack.fp += return_frame_slots(t->pc + 1);
    t->java_stack.fp[0] = value;
    t->pc = return_value_pc;
}

Value engine_run_entry(Thread *t, Value *entry)
{
    if (unlikely(passes.debuggable))
        debug_engine_starts(t);
    raw_access_run_engine(t);
    t->pc = (const uint8_t *)entry[ENTRY_SAVED_PC].bits;
    t->java_stack.fp = entry - entry[ENTRY_SAVED_DISTANCE].j;
    if (unlikely(passes.debuggable))
        debug_engine_ended(t);
    return entry[ENTRY_RESULT];
}

static bool invoke_decoded(Thread *t, Method *method, const Value *arguments, Value *result)
{
    profiler_checkpoint(t);
    Value *entry = engine_next_frame(t), *fp = entry + ENTRY_FRAME_SLOTS;
    if (!thread_stack_admits(t, fp) && !call_borrows_reserve(t, fp))
        return throw_stack_overflow(t);
    for (unsigned i = 0; i < method->argument_count; i++)
        fp[i] = arguments[i];
    engine_push_entry(t, entry, method_area_at(method_entry(method)), fp);
    Value returned = engine_run_entry(t, entry);
    if (result)
        *result = returned;
    return !t->exception;
}

/* Decoding may collect, so the references among the arguments wait in handles. */
static bool decode_holding(Thread *t, Method *method, const Value *arguments, Value *copies)
{
    HANDLE_SCOPE(t);
    const unsigned count = method->argument_count;
    Handle handles[count + 1];
    const char *parameter = method->descriptor->text + 1;
    for (unsigned i = 0; i < count; i++) {
        bool is_receiver = i == 0 && !(method->access & ACC_STATIC);
        bool is_ref = is_receiver || descriptor_type(parameter) == TYPE_REF;
        handles[i] = is_ref ? handle_new(t, arguments[i].ref) : NULL;
        parameter = is_receiver ? parameter : descriptor_skip(parameter);
    }
    assert(*parameter == ')');
    bool decoded = decode_method(t, method);
    for (unsigned i = 0; i < count; i++)
        copies[i] = handles[i] ? (Value){*handles[i]} : arguments[i];
    return decoded;
}

static NOINLINE bool invoke_slow(Thread *t, Method *method, const Value *arguments, Value *result)
{
    Value copies[method->argument_count + 1];
    return decode_holding(t, method, arguments, copies) && invoke_decoded(t, method, copies, result);
}

bool engine_invoke(Thread *t, Method *method, const Value *arguments, Value *result)
{
    assert(!t->exception);
    return thread_check_visible_step(t) && thread_check_native_stack(t) &&
           (likely(method_entry(method)) ? invoke_decoded(t, method, arguments, result)
                                         : invoke_slow(t, method, arguments, result));
}

bool engine_class_linked(Thread *t, Class *class)
{
    if (!hints_apply(t, class))
        return false;
    if (pack)
        keys_enrol_class(class);
    for (unsigned i = 0; options.decode_eager && i < class->method_count; i++) {
        Method *method = &class->methods[i];
        if (method->code_attribute && !decode_method(t, method))
            return false;
    }
    return true;
}
