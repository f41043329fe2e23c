#include "vm/run/packed.h"

#include <assert.h>
#include <string.h>

#include "runtime/frames/live_slots.h"
#include "runtime/objects/exception.h"
#include "vm/code/instruction.h"
#include "vm/code/optimized.h"
#include "vm/code/passes.h"
#include "vm/decode/decoder.h"
#include "vm/pack/accounts.h"
#include "vm/pack/pack_file.h"
#include "vm/pack/record_file.h"
#include "vm/pack/report.h"
#include "vm/run/poll.h"
#include "vm/run/run.h"
#include "vm/run/unwind.h"

const char *packed_init(void)
{
    if (options.pack_path && options.record_path)
        return "-Xpack and -Xrecord cannot be used together";
    if ((options.pack_path || options.record_path) && (options.stats || options.trace || passes.census))
        return "-Xpack and -Xrecord cannot be used with -Xstats, -Xtrace or a census, which watch threaded "
               "code";
    static PackImports imports;
    imports = (PackImports){gc_heap_base, method_area_base, &library_offsets,
#define X(name) name,
                            PACK_IMPORTS(X)
#undef X
    };
    return (options.pack_path ? pack_open(options.pack_path, &imports) : record_init()) ?: accounts_init();
}

void packed_finish(void)
{
    record_finish();
    pack_report_finish();
}

/* The site's stack map also names what only the instruction's success would have needed. The function has not
 * written that, and an exception is made before the frame is given up. */
static void clear_unwritten_slots(const Thread *t, Code *code, const Site *site, bool has_inputs)
{
    bool written[MAX_UNCHECKED_FRAME_SLOTS];
    memset(written, false, code->frame_slots);
    FOR_EACH_SLOT_READ (value, site->link ? exit_state_of(code, site) : NULL)
        written[value->bits] = true;
    Instruction instruction = has_inputs ? instruction_read(code, site) : (Instruction){0};
    for (uint32_t i = 0; i < instruction.input_count; i++)
        written[instruction_inputs(&instruction)[i].slot] = true;
    for (uint32_t slot = 0; slot < code->frame_slots; slot++)
        if (!written[slot])
            t->java_stack.fp[slot].bits = 0;
}

static uint64_t take_over(Thread *t, PackEnd end)
{
    if (end == PACK_POLLS) {
        poll_at_branch(t);
        return 0;
    }
    Code *code = code_at(t->pc);
    const Site *site = code_site_at(code, t->pc);
    if (end != PACK_IS_RARE)
        clear_unwritten_slots(t, code, site, end == PACK_THROWS);
    if (end != PACK_MET_NULL)
        return complete_op(t, 0, end == PACK_DECLINES ? OP_exit : site->op);
    throw_null_pointer(t);
    unwind(t);
    return 0;
}

uint64_t packed_run(Thread *t)
{
    const Code *code = code_at(t->pc);
    Value *fp = t->java_stack.fp;
    assert(code->optimized->pack_function && !code->optimized->dropped && !t->exception);
    /* A function checks the stacks once for all of its calls, and only when it is called. */
    if (!thread_stack_admits(t, fp + code->frame_slots))
        return take_over(t, PACK_IS_RARE);
    PackOutcome outcome = pack->resume(t, code->optimized->pack_function, code->instructions,
                                       (uint32_t)(t->pc - code->instructions));
    if (outcome.end != PACK_RETURNED)
        return outcome.end == PACK_CALLED ? 0 : take_over(t, (PackEnd)outcome.end);
    t->pc = frame_return_pc(fp);
    t->java_stack.fp = fp - return_frame_slots(t->pc);
    return t->java_stack.fp[return_result_slot(t->pc)].bits = outcome.result;
}
