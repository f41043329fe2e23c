/* A thread's record and its stacks. The signal stack and, above it, the Java stack share one mapping, which
 * has no access until the Java stack needs it. A few mappings are kept for the next threads to start. */
#include "runtime/stacks/thread.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runtime/base/stack_guard.h"
#include "runtime/options/options.h"
#include "runtime/stacks/handle.h"
#include "runtime/stacks/thread_record.h"
#include "runtime/upcalls.h"

#define STACK_ALIGNMENT ((size_t)64 << 10) /* A multiple of any page size. */
#define FIRST_LIMIT_BYTES STACK_ALIGNMENT
#define SPARED_ADDRESS_BYTES ((size_t)64 << 20)
#define MAX_SPARE_MAPPINGS 16
#define FIRST_LOCK_CAPACITY 14

/* `thread` comes first, so a Thread's address is its record's. */
typedef struct {
    Thread thread;
    ThreadLife life;
} Record;

static _Thread_local Thread *current;
static const void *jni_functions;

static struct {
    pthread_mutex_t lock;
    Thread *mapped, *unmapped; /* Linked through `next_spare`. The mapped ones have the default size. */
    unsigned mapped_count;
} spares = {PTHREAD_MUTEX_INITIALIZER};

void threads_init(const void *jni_table)
{
    jni_functions = jni_table;
}

Thread *thread_current(void)
{
    return current;
}

static size_t rounded_stack_bytes(size_t requested)
{
    size_t bytes = requested ? requested : options.stack_bytes;
    if (bytes < THREAD_MIN_STACK_BYTES)
        return THREAD_MIN_STACK_BYTES;
    return bytes > THREAD_MAX_STACK_BYTES ? THREAD_MAX_STACK_BYTES : ALIGN_UP(bytes, STACK_ALIGNMENT);
}

static size_t mapping_bytes(size_t stack_bytes)
{
    /* The slack is needed twice: beyond the limit, and beyond the limit that lends the reserve. */
    size_t beyond_bytes = (2 * JAVA_STACK_SLACK_SLOTS + JAVA_STACK_RESERVE_SLOTS) * sizeof(Value);
    return SIGNAL_STACK_BYTES + ALIGN_UP(stack_bytes + beyond_bytes, STACK_ALIGNMENT);
}

static uint8_t *mapping_of(const Thread *t)
{
    return (uint8_t *)t->java_stack.base - SIGNAL_STACK_BYTES;
}

static Thread *pop(Thread **list)
{
    Thread *t = *list;
    if (t)
        *list = t->life->next_spare;
    return t;
}

static void push(Thread **list, Thread *t)
{
    t->life->next_spare = *list;
    *list = t;
}

static Thread *take_record(size_t stack_bytes)
{
    pthread_mutex_lock(&spares.lock);
    Thread *t = stack_bytes == rounded_stack_bytes(0) ? pop(&spares.mapped) : NULL;
    if (t)
        spares.mapped_count--;
    else
        t = pop(&spares.unmapped);
    pthread_mutex_unlock(&spares.lock);
    if (t)
        return t;

    Record *record = xcalloc(1, sizeof(Record));
    t = &record->thread;
    t->life = &record->life;
    t->locks.base = (Ref *)xcalloc(LOCK_STACK_FLOOR + FIRST_LOCK_CAPACITY, sizeof(Ref)) + LOCK_STACK_FLOOR;
    t->locks.end = t->locks.base + FIRST_LOCK_CAPACITY;
    handle_stack_reset(&t->handles);
    return t;
}

/* Under `ulimit -v`, threads must not take the last addresses: the C heap cannot survive that. */
static bool leaves_addresses(size_t stack_bytes)
{
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) != 0 || addresses.rlim_cur == RLIM_INFINITY)
        return true;
    size_t size_bytes = mapping_bytes(stack_bytes) + stack_bytes + SPARED_ADDRESS_BYTES;
    void *probe = mmap(NULL, size_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return probe != MAP_FAILED && munmap(probe, size_bytes) == 0;
}

static bool commit_stacks(Thread *t, size_t limit_bytes)
{
    if (mprotect(mapping_of(t), mapping_bytes(limit_bytes), PROT_READ | PROT_WRITE) != 0)
        return false;
    t->life->limit_bytes = limit_bytes;
    return true;
}

static void unmap_stacks(Thread *t)
{
    if (t->life->stack_bytes)
        munmap(mapping_of(t), mapping_bytes(t->life->stack_bytes));
    t->life->stack_bytes = 0;
}

static bool map_stacks(Thread *t, size_t stack_bytes)
{
    if (!leaves_addresses(stack_bytes))
        return false;
    /* With the flags of a C stack, since vm.max_map_count limits the number of threads. The kernel then joins
     * the committed part to the C stack that is mapped next, and the rest to the guard of the one before. */
    uint8_t *mapping =
        mmap(NULL, mapping_bytes(stack_bytes), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    t->java_stack.base = (Value *)(mapping + SIGNAL_STACK_BYTES);
    t->life->stack_bytes = stack_bytes;
    if (commit_stacks(t, FIRST_LIMIT_BYTES))
        return true;
    unmap_stacks(t);
    return false;
}

static uint32_t next_hash_seed(void)
{
    static _Atomic uint32_t threads_seeded;
    uint32_t number = atomic_fetch_add_explicit(&threads_seeded, 1, memory_order_relaxed);
    return hash_bytes(&number, sizeof number) | 1;
}

void thread_reset_wait_times(Thread *thread, int64_t now_nanos)
{
    atomic_store_explicit(&thread->life->blocked_nanos, 0, memory_order_relaxed);
    atomic_store_explicit(&thread->life->waited_nanos, 0, memory_order_relaxed);
    atomic_store_explicit(&thread->life->status_nanos, now_nanos, memory_order_relaxed);
}

Thread *thread_record_new(size_t stack_bytes)
{
    stack_bytes = rounded_stack_bytes(stack_bytes);
    Thread *t = take_record(stack_bytes);
    if (!t->life->stack_bytes && !map_stacks(t, stack_bytes)) {
        thread_record_free(t);
        return NULL;
    }
    Value *base = t->java_stack.base;
    /* `life` and the two futexes in it are all that a late waker reads, so they are left alone. */
    memset(&t->mutator, 0, sizeof t->mutator);
    t->pc = NULL;
    t->java_stack =
        (JavaStack){.base = base, .limit = base + t->life->limit_bytes / sizeof(Value), .fp = base};
    t->native_stack = (NativeMethodStack){0};
    t->locks.top = t->locks.base;
    t->exception = t->object = t->virtual_thread = t->scoped_values = REF_NULL;
    t->pins = 0;
    t->watch = NULL;
    t->jni_env = jni_functions;
    t->life->hash_seed = next_hash_seed();
    atomic_store_explicit(&t->life->blocked_count, 0, memory_order_relaxed);
    atomic_store_explicit(&t->life->waited_count, 0, memory_order_relaxed);
    thread_reset_wait_times(t, 0);
    atomic_store_explicit(&t->life->permit, 0, memory_order_relaxed);
    return t;
}

void thread_record_free(Thread *t)
{
    ThreadLife *life = t->life;
    handle_stack_reset(&t->handles);
    pthread_mutex_lock(&spares.lock);
    bool keep = life->stack_bytes == rounded_stack_bytes(0) && spares.mapped_count < MAX_SPARE_MAPPINGS;
    if (keep) {
        push(&spares.mapped, t);
        spares.mapped_count++;
    }
    pthread_mutex_unlock(&spares.lock);
    if (keep)
        return;

    unmap_stacks(t);
    pthread_mutex_lock(&spares.lock);
    push(&spares.unmapped, t);
    pthread_mutex_unlock(&spares.lock);
}

static void set_native_limit(Thread *t)
{
    NativeMethodStack *stack = &t->native_stack;
    size_t half = (stack->high - stack->low) / 2;
    size_t margin = half < NATIVE_STACK_MARGIN_BYTES ? half : NATIVE_STACK_MARGIN_BYTES;
    stack->limit = stack->low + (t->overflowing ? margin / 2 : margin);
    stack->pack_limit = stack->limit + (stack->high - stack->limit) / 2;
}

/* A fault that is blocked kills the process unreported. The others would stay blocked in child processes,
 * which Process.destroy could then not end. */
static void unblock_signals(Thread *t)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE}, endings[] = {SIGHUP, SIGINT, SIGTERM};
    sigset_t wanted, previous = {0};
    sigemptyset(&wanted);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigaddset(&wanted, faults[i]);
    for (size_t i = 0; i < COUNT_OF(endings) && !options.reduce_signals; i++)
        sigaddset(&wanted, endings[i]);
    pthread_sigmask(SIG_UNBLOCK, &wanted, &previous);
    sigandset(&t->life->unblocked_signals, &wanted, &previous);
}

void thread_bind(Thread *t)
{
    pthread_attr_t attributes;
    void *low;
    size_t size_bytes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0 ||
        pthread_attr_getstack(&attributes, &low, &size_bytes) != 0)
        fatal("cannot find the bounds of a thread's stack");
    stack_guard_install(&attributes, mapping_of(t));
    pthread_attr_destroy(&attributes);
    unblock_signals(t);
    t->native_stack.low = (uintptr_t)low;
    t->native_stack.high = (uintptr_t)low + size_bytes;
    set_native_limit(t);
    t->life->kernel_id = gettid();
    t->life->start_nanos = monotonic_nanos();
    current = t;
    gc_mutator_attach(&t->mutator, (uintptr_t)t->java_stack.limit);
    profiler_thread_attached(t);
}

void thread_unbind(Thread *t)
{
    profiler_thread_detaching(t);
    gc_mutator_detach(&t->mutator);
    stack_guard_remove();
    if (!sigisemptyset(&t->life->unblocked_signals))
        pthread_sigmask(SIG_BLOCK, &t->life->unblocked_signals, NULL);
    current = NULL;
}

static void set_java_limit(Thread *t)
{
    t->java_stack.limit = t->java_stack.base + t->life->limit_bytes / sizeof(Value) +
                          (t->overflowing ? JAVA_STACK_SLACK_SLOTS + JAVA_STACK_RESERVE_SLOTS : 0);
    gc_mutator_set_stack_limit(&t->mutator, (uintptr_t)t->java_stack.limit);
}

void thread_set_overflowing(Thread *t, bool overflowing)
{
    t->overflowing = overflowing;
    set_java_limit(t);
    set_native_limit(t);
}

bool thread_stack_admits_slow(Thread *t, const Value *address)
{
    /* Twice what is needed, so that a deep recursion makes few system calls. */
    size_t wanted_bytes =
        ALIGN_UP(2 * (size_t)(address - t->java_stack.base) * sizeof(Value), STACK_ALIGNMENT);
    size_t limit_bytes = wanted_bytes < t->life->stack_bytes ? wanted_bytes : t->life->stack_bytes;
    if (limit_bytes > t->life->limit_bytes && commit_stacks(t, limit_bytes))
        set_java_limit(t);
    return address <= t->java_stack.limit;
}
