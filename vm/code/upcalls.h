/* What the engine, from vm/code up to vm/run, asks of the folders above it: its only calls upward. All that
 * it knows of the class library's names comes through here. */
#pragma once

#include "runtime/classes/code.h"
#include "runtime/stacks/thread.h"
#include "vm/code/op.h"

/* Intrinsics: methods whose body is replaced with one instruction, or with a call of C. */

/* Takes the method's first six arguments and returns its result. It runs in running state and never polls,
 * collects or throws, so it does a bounded amount of work, or stops when a poll is due. For anything else (a
 * null, a bad index, too long an input) it returns LEAF_DECLINED, having changed nothing that the method's
 * own body, which then runs, will not write again. It returns a 32-bit result with the upper half clear. */
typedef Value (*Leaf)(Value, Value, Value, Value, Value, Value);

#define LEAF_DECLINED 0xffffffff80000001U

/* For work that is too long for a leaf, or that allocates. It may poll, collect, enter native state and
 * throw, so it is never inlined. `args` is the method's frame, receiver first, and `&args[i].ref` is a
 * Handle. It returns and declines as a leaf does. */
typedef Value (*Routine)(Thread *t, Value *args);

/* What a debugger must hear of, once an intrinsic has run. */
typedef enum {
    NOTICE_NONE,
    NOTICE_SWITCH, /* The current thread is another. */
    NOTICE_VIRTUAL_START,
    NOTICE_VIRTUAL_END,
} Notice;

typedef struct {
    const char *name;
    const char *descriptor; /* Null matches any. */
    /* Takes the leading arguments as its inputs. OP_NONE does nothing; OP_leaf_0 calls `leaf`, and so do
     * OP_reading_leaf_0, for one that writes nothing, and OP_raw_leaf_0, for one that may touch memory
     * outside the heap. OP_run_routine_0 calls `routine`. */
    Op op;
    Leaf leaf;
    bool ignores_receiver;
    bool essential;        /* Needed for correctness, so nothing turns it off. */
    bool native_only;      /* Where a release has written it in Java, that is faster. */
    uint8_t notice;        /* A Notice. */
    const char *fields[2]; /* Of the class; their offsets are the instruction's immediates. */
    Routine routine;
} Intrinsic;

/* Null if the method has none, or if the code that it would replace is not the JDK's own
 * (loader/load/stock.h). The answer for a method never changes. May collect, unless the method has been
 * decoded before. */
const Intrinsic *intrinsic_find(const Method *method);
/* Whether that might load classes to find out. */
bool intrinsic_find_may_load(const Method *method);

/* Method handles and invokedynamic. */

/* A linked site is a plain call of `target`, whose class is initialised, on the site's arguments and then the
 * appendix, which the target need not declare. */
typedef struct {
    Method *target;
    RefSlot *appendix; /* From mirror_keep, or null. */
} CallLink;

/* Links the invokedynamic at `bci`. Each instruction has one outcome: the first result or LinkageError. */
MUST_USE bool link_call_site(Thread *t, Method *caller, uint32_t bci, uint32_t index, CallLink *link);
/* Links a Methodref that resolved to the signature-polymorphic method `declared`. */
MUST_USE bool link_polymorphic(Thread *t, Class *caller, uint32_t index, Method *declared, CallLink *link);

typedef struct {
    RefSlot *slot; /* From mirror_keep; it may hold null. Null for a primitive. */
    Value primitive;
} LinkedConstant;

/* Resolves a MethodType, MethodHandle or Dynamic entry. */
MUST_USE bool link_constant(Thread *t, Class *caller, uint32_t index, LinkedConstant *constant);

/* The primitives of lambda forms. The engine runs them, whether a class of java.lang.invoke names one in its
 * bytecode or a MemberName resolves to one: that is a native Method with METHOD_POLYMORPHIC set, made for the
 * descriptor. They find their target in MemberName.vmTarget. */
typedef enum {
    LINKER_NONE,
    LINKER_INVOKE_BASIC,
    LINKER_TO_STATIC,
    LINKER_TO_SPECIAL,
    LINKER_TO_VIRTUAL,
    LINKER_TO_INTERFACE,
    LINKER_TO_NATIVE, /* Not the engine's: its Method is an ordinary native one, with a builtin. */
} Linker;

/* Which of them a method of MethodHandle with that name is. */
Linker library_linker_named(const Symbol *name);

/* Frees the outcomes of a dead class's call sites. */
void link_free_call_sites(Class *class);

/* What is particular about some classes of the library. */

/* Sets the members of library_offsets that the loaded classes allow. Can throw. */
MUST_USE bool library_prepare_offsets(Thread *t);
/* Sets those that call_handle and call_member read. */
void library_prepare_linkers(void);
/* Whether a call of that Methodref is given an appendix after its arguments. */
bool library_takes_appendix(const Class *holder, uint32_t index);
/* Whether it is Reflection.getCallerClass; and whether that looks through a frame of the method. */
bool library_asks_for_caller(const Method *method);
bool library_passes_calls_on(const Method *method);
/* Whether all that it does is to make its argument, a method handle, a constant in its own code. */
bool library_customizes_handle(const Method *method);
/* Whether it is Reference.referent, which the collector must see being read. */
bool library_is_referent(const Field *field);
/* Whether the library writes the class's final fields after all; and whether it keeps even reflection from
 * them. */
bool library_rewrites_finals(const Class *class);
bool library_trusts_finals(const Class *class);
/* Whether it is one of Unsafe's natives that hold nothing but handles while they touch memory. */
bool library_is_raw_accessor(const Method *method);

/* Resolves a site of first-level code before it runs, if that takes no step that the program could see.
 * Otherwise, or if it fails, it is left as it is. May collect, and throws nothing. */
void link_site_early(Thread *t, Code *code, uint32_t site);

/* Native methods and continuations. */

/* Runs a native method, whose frame is the top one and starts at `args`; binds it at the first call. The
 * engine does the locking of a synchronized one. A narrow result is widened to an int. */
MUST_USE bool native_call(Thread *t, Method *method, Value *args, Value *result);
/* Frees the binding of a dead class's method, if it has one. */
void binding_free(Method *method);
/* monitor_enter for the top frame's own instruction. A virtual thread that must wait is suspended if it can
 * be, and goes on with the next instruction. */
MUST_USE bool continuation_monitor_enter(Thread *t, Ref object);

/* The debugger. Call these only if `passes.debuggable`.
 *
 * A thread that has something to do for it is *diverted*: its PC register is set to an `attend`, which the
 * engine must run before anything can collect. */

/* For new first-level code, before it is published. */
void debug_arm_new_code(Code *code);
/* The instructions of these names. They return the accumulator. */
uint64_t debug_watch(Thread *t);
uint64_t debug_attend(Thread *t);
void debug_notice(Thread *t, Notice notice);
/* Each polls, and returns whether it has diverted the thread: before its instruction, or from inside that. */
bool debug_poll_before(Thread *t);
bool debug_poll_inside(Thread *t);
/* Resolving an instruction may have run Java, in which the thread was told to step. Does not poll. */
bool debug_divert_after_linking(Thread *t);
/* Around each run of the engine. */
void debug_engine_starts(Thread *t);
void debug_engine_ended(Thread *t);
/* Whether the top frame's callee was popped, so that the call is to be made again. */
bool debug_repeats_call(const Thread *t);
/* After an exit from optimised code. Does not collect. */
void debug_frames_rebuilt(Thread *t);
/* The steps of unwinding, which may collect. If the first returns false, there is nothing to unwind. The
 * second comes before a first-level frame is left, and the third once the thread is at a handler. */
bool debug_unwinding_begins(Thread *t);
void debug_frame_unwinds(Thread *t);
void debug_exception_caught(Thread *t);

/* -Xstats, -Xtrace and -Xprof. */

/* Puts the engine of -Xstats or -Xtrace in place. Returns null, or the reason for failing. */
MUST_USE const char *observe_init(void);

/* For what no instruction shows; call these three only if `options.stats`. The calling thread's CPU time. */
int64_t stats_clock_nanos(void);
/* For new code of either level, before it is published, with the time at which work on it began. */
void stats_count_code(const Code *code, int64_t start_nanos);
/* Those that a vector loop has stood for. */
void stats_count_bytecodes(uint64_t count);
void stats_count_cache_miss(void);

/* The first operand of `step`. */
typedef enum {
    STEP_ENTRY,          /* A method's first instruction. */
    STEP_SELECTED_ENTRY, /* The same, in a method that the option names. */
    STEP_BEFORE,         /* `depth` is the height of the operand stack. */
    STEP_AFTER, /* Likewise, if the bytecode falls through. `slot` names the top two entries: the topmost in
                   its low half. */
} StepKind;

/* Set by a thread's own signal handler. */
extern _Thread_local _Atomic bool profiler_sample_due;

void profiler_sample_slow(Thread *t);

/* Takes the sample that is due, if any. Every poll does this; so must C code that is about to change the top
 * frame without one, or its time would go to another method. Does not collect. */
static inline void profiler_checkpoint(Thread *t)
{
    if (unlikely(atomic_load_explicit(&profiler_sample_due, memory_order_relaxed)))
        profiler_sample_slow(t);
}
