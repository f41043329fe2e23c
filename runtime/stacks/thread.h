/* A Java thread: a pthread that owns a PC register, a Java stack and a native-method stack.
 *
 * A function that takes `Thread *t` first is called by that thread, in running state (gc/mutator.h). If it
 * can throw, it returns false or null with the exception pending in `t->exception`, and it may collect. */
#pragma once

#include "gc/mutator.h"
#include "runtime/classes/class.h"
#include "runtime/classes/value.h"

/* A call checks only that the callee's frame starts below the limit, so this much lies beyond it. Frames
 * that are larger check for themselves. */
#define JAVA_STACK_SLACK_SLOTS 1024
/* Beyond the slack, lent while a StackOverflowError is built. */
#define JAVA_STACK_RESERVE_SLOTS 8192

/* Frames grow upward; runtime/classes/code.h gives their format. The mutator's stack limit is `limit`. Only
 * the memory up to it, with the slack and the reserve, is committed: thread_stack_admits moves it on. */
typedef struct {
    Value *base, *limit;
    Value *fp; /* Of the top frame, saved with the PC register. */
} JavaStack;

typedef struct {
    uintptr_t low, high;     /* The C stack's bounds. */
    uintptr_t limit;         /* Below this, recursion through C throws StackOverflowError. */
    uintptr_t pack_limit;    /* Below this, a pack's functions leave in place of calling others. */
    struct NativeFrame *top; /* vm/native's: the running native methods, innermost first. */
} NativeMethodStack;

/* Roots for C code and JNI local references: a stack of any size whose entries never move. Null entries are
 * allowed. runtime/stacks/handle.h has its operations. */
typedef struct {
    struct HandleBlock *first;
    Ref *top;
} HandleStack;

/* The null entries that lie below a lock stack's base, so that its top two can always be read. */
#define LOCK_STACK_FLOOR 2

/* The objects whose locks this thread holds, once for each entry, oldest first. Roots. */
typedef struct {
    Ref *base, *top, *end;
} LockStack;

struct Thread {
    Mutator mutator;
    /* The PC register: the instruction that the top frame is at. It is saved at every call out of the engine,
     * and is null while there is no frame. */
    const uint8_t *pc;
    JavaStack java_stack;
    NativeMethodStack native_stack;
    HandleStack handles;
    LockStack locks;
    Ref exception;       /* Pending, or null. A root. */
    Ref object;          /* Its java.lang.Thread. A root. */
    const void *jni_env; /* The JNI function table: the address of this member is the JNIEnv pointer. */
    bool overflowing;    /* The stacks' reserves are in use. */
    _Atomic int64_t
        sample_nanos;        /* Time that its next poll is to charge to its code: see vm/pack/accounts.h. */
    uint32_t calls_weight;   /* Likewise: how many calls each one stands for just now, or 0. */
    struct ThreadLife *life; /* Private to runtime: identity, parking, status. */
    /* `object` is always the platform thread. These are of the continuation that it carries. */
    Ref virtual_thread;  /* What Thread.currentThread gives instead, or null. A root. */
    Ref scoped_values;   /* The class library's cache of them. A root. */
    struct Mount *mount; /* The innermost running continuation, or null. */
    uint32_t pins;       /* How often it has asked not to be suspended. */
    /* For agents. */
    struct Watch *watch; /* What they have asked of the thread that it runs, or null: see vm/jvmti/watch.h. */
    struct Halt *halt;   /* The innermost place between two bytecodes at which it stands, or null. */
};

/* Once, before any thread attaches. Every Thread gets `jni_table` as its `jni_env`. */
void threads_init(const void *jni_table);

/* Null on a thread that is not attached. */
Thread *thread_current(void);

static inline void thread_enter_native(Thread *t)
{
    gc_enter_native(&t->mutator);
}

/* May collect. */
static inline void thread_leave_native(Thread *t)
{
    gc_leave_native(&t->mutator);
}

/* May collect. */
static inline void thread_poll(Thread *t)
{
    gc_poll(&t->mutator);
}

MUST_USE bool thread_stack_admits_slow(Thread *t, const Value *address) COLD;

/* Whether the Java stack's limit is at `address` or beyond, or could be moved there. Does not collect. */
MUST_USE static inline bool thread_stack_admits(Thread *t, const Value *address)
{
    return likely(address <= t->java_stack.limit) || thread_stack_admits_slow(t, address);
}

/* Zeroes the times for which it has been blocked and has waited. `thread` is stopped, or has not begun. */
void thread_reset_wait_times(Thread *thread, int64_t now_nanos);
