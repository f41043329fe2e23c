/* The part of a pack that is the same in all. It follows words.h, the table `methods`, and LABEL_TEXT. */
#include <ucontext.h>

PackImports imports;
uint8_t *gc_heap_base, *method_area_base;

static const struct {
    uint32_t name_size, text_size, type;
    char name[8], text[ALIGN_UP(sizeof PACK_LABEL LABEL_TEXT, 4)];
} label __attribute__((used, aligned(4), section(".note.weft"))) = {
    sizeof "Weft", sizeof label.text, 1, "Weft", PACK_LABEL LABEL_TEXT};

static void start(const PackImports *given)
{
    imports = *given;
    gc_heap_base = given->heap_base;
    method_area_base = given->method_area;
}

static __attribute__((used)) Ref heal(RefSlot *slot, Ref stale)
{
    return imports.imported_gc_load_slow(slot, stale);
}
DEFINE_PRESERVING(heal);

static __attribute__((used)) Mutator *log_overwritten(RefSlot *slot, Mutator *m)
{
    if (gc_store_must_log(m, slot))
        imports.imported_gc_log_overwritten_slow(m, slot);
    return m;
}
DEFINE_PRESERVING(log_overwritten);

STATE_CONVENTION PackOutcome leave(STATE_PARAMETERS const uint8_t *code, uint32_t where)
{
    t->pc = code + (where >> PACK_END_BITS);
    t->java_stack.fp = fp;
    return (PackOutcome){0, where & ((1U << PACK_END_BITS) - 1)};
}

/* It cannot tell how many arguments there are. Writing too many does no harm, as the stack has slack. */
static STATE_CONVENTION PackOutcome leave_at_call(STATE_PARAMETERS const uint8_t *code, uint64_t a, uint64_t b,
                                                  uint64_t c, uint64_t d, uint64_t e)
{
    _Static_assert(PACK_REGISTER_ARGUMENTS == 5, "each is written");
    fp[0].bits = a;
    fp[1].bits = b;
    fp[2].bits = c;
    fp[3].bits = d;
    fp[4].bits = e;
    t->pc = code;
    t->java_stack.fp = fp;
    return (PackOutcome){0, PACK_CALLED};
}

static PackOutcome resume(Thread *thread, PackFunction *function, const uint8_t *code, uint32_t offset)
{
#if STATE_IS_PASSED
    return ((FUNCTION_TAKING(, uint64_t))function)(thread, gc_heap_base, thread->java_stack.fp, code + PACK_RESUMES,
                                                   offset);
#else
    /* The compiler does not save the file's registers for the caller. */
    Thread *saved_t = t;
    uint8_t *saved_heap = heap;
    Value *saved_fp = fp;
    t = thread;
    heap = gc_heap_base;
    fp = thread->java_stack.fp;
    PackOutcome outcome = ((FUNCTION_TAKING(, uint64_t))function)(code + PACK_RESUMES, offset);
    t = saved_t;
    heap = saved_heap;
    fp = saved_fp;
    return outcome;
#endif
}

/* Of MAY_FAULT. */
typedef struct {
    int access, next; /* Each relative to itself. */
} FaultEntry;

extern const FaultEntry __start_weft_faults[] __attribute__((visibility("hidden")));
extern const FaultEntry __stop_weft_faults[] __attribute__((visibility("hidden")));
/* So that the section exists. No access lies at its own entry. */
static const FaultEntry no_fault __attribute__((used, section("weft_faults")));

static bool recover(void *signal_context)
{
    ucontext_t *context = signal_context;
    for (const FaultEntry *entry = __start_weft_faults; entry < __stop_weft_faults; entry++)
        if (CONTEXT_PC(context) == (intptr_t)&entry->access + entry->access) {
            CONTEXT_PC(context) = (intptr_t)&entry->next + entry->next;
            CONTEXT_NOTE_FAULT(context);
            return true;
        }
    return false;
}

EXPORT const Pack weft_pack = {methods, METHOD_COUNT, start, resume, (PackFunction *)leave_at_call, recover};
