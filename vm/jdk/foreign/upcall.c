/* Calls from C to Java. */
#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#include "gc/gc.h"
#include "runtime/frames/backtrace.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/threads/life_cycle.h"
#include "vm/code/library_offsets.h"
#include "vm/code/upcalls.h"
#include "vm/jdk/foreign/convention.h"
#include "vm/native/builtin.h"
#include "vm/native/env.h"

#define LINKER "jdk/internal/foreign/abi/UpcallLinker"
#define STUBS "jdk/internal/foreign/abi/UpcallStubs"
#define CALL_REGISTERS LINKER "$CallRegs"

/* How long to wait, in all, for cleaners to release the stubs of unreachable arenas. */
#define CLEANER_WAITS 200
#define CLEANER_WAIT_NANOS 5000000

typedef struct {
    uintptr_t address; /* Of its trampoline. First. */
    uint32_t number;
    RefSlot *handle; /* A global root: the MethodHandle, which takes and returns primitives. */
    ResultLayout result;
    uint32_t count;
    uint16_t places[];
} UpcallStub;

static struct {
    pthread_mutex_t lock; /* Never held across a poll. */
    void *by_address;     /* A tsearch tree. */
    /* For each kind. A trampoline is used again as late as can be, so that a call of a released one is
     * caught. */
    uint32_t next[RESULT_KIND_COUNT];
} pool = {PTHREAD_MUTEX_INITIALIZER};

static UpcallStub *_Atomic upcalls[TRAMPOLINE_COUNT];
static pthread_key_t attached_key;

static int compare_addresses(const void *first, const void *second)
{
    uintptr_t a = *(const uintptr_t *)first, b = *(const uintptr_t *)second;
    return (a > b) - (a < b);
}

static bool take_trampoline(UpcallStub *upcall)
{
    ResultKind kind = upcall->result.kind;
    uint32_t first = 0;
    for (ResultKind earlier = 0; earlier < kind; earlier++)
        first += TRAMPOLINES_FOR(earlier);
    pthread_mutex_lock(&pool.lock);
    for (uint32_t tries = TRAMPOLINES_FOR(kind); tries > 0 && !upcall->address; tries--) {
        upcall->number = first + pool.next[kind]++ % TRAMPOLINES_FOR(kind);
        if (upcalls[upcall->number])
            continue;
        upcall->address = cpu_trampoline_address(upcall->number);
        if (!tsearch(upcall, &pool.by_address, compare_addresses))
            fatal("out of memory for an upcall stub");
        upcalls[upcall->number] = upcall;
    }
    pthread_mutex_unlock(&pool.lock);
    return upcall->address;
}

static bool await_trampoline(Thread *t, UpcallStub *upcall)
{
    if (take_trampoline(upcall))
        return true;
    gc_collect(&t->mutator);
    for (unsigned waits = 0; waits < CLEANER_WAITS; waits++) {
        thread_enter_native(t);
        nanosleep(&(struct timespec){.tv_nsec = CLEANER_WAIT_NANOS}, NULL);
        thread_leave_native(t);
        if (take_trampoline(upcall))
            return true;
    }
    return false;
}

static void upcall_free(Thread *t, UpcallStub *upcall)
{
    gc_root_free(&t->mutator, upcall->handle);
    free(upcall);
}

/* (MethodHandle, ABIDescriptor, CallRegs, boolean needsReturnBuffer, long returnBufferSize) */
BUILTIN(make)
{
    library_prepare_linkers();
    Ref storages = object_get_ref(args[2].ref, KNOWN_OFFSET(CALL_REGISTERS, "argRegs"));
    uint32_t count = (uint32_t)array_length(storages);
    UpcallStub *upcall = xmalloc(sizeof *upcall + count * sizeof upcall->places[0]);
    *upcall = (UpcallStub){
        .handle = gc_root_new(&t->mutator, args[0].ref),
        .result = convention_result(object_get_ref(args[2].ref, KNOWN_OFFSET(CALL_REGISTERS, "retRegs"))),
        .count = count,
    };
    for (uint32_t i = 0; i < count; i++)
        upcall->places[i] = (uint16_t)convention_place(array_get_ref(storages, (int32_t)i));
    if (await_trampoline(t, upcall)) {
        result->bits = upcall->address;
        return true;
    }
    uint32_t limit = TRAMPOLINES_FOR(upcall->result.kind);
    upcall_free(t, upcall);
    return throw_new(t, "java/lang/OutOfMemoryError",
                     "Failed to allocate upcall stub: all %u for this kind of result are in use", limit);
}

/* (long address) */
BUILTIN(release)
{
    uintptr_t address = args[0].bits;
    pthread_mutex_lock(&pool.lock);
    UpcallStub **node = tfind(&address, &pool.by_address, compare_addresses), *upcall = node ? *node : NULL;
    if (upcall) {
        tdelete(upcall, &pool.by_address, compare_addresses);
        upcalls[upcall->number] = NULL;
    }
    pthread_mutex_unlock(&pool.lock);
    if (upcall)
        upcall_free(t, upcall);
    result->i = upcall != NULL;
    return true;
}

static void detach_at_exit(void *java_vm)
{
    JavaVM *vm = java_vm;
    (*vm)->DetachCurrentThread(vm);
}

static void create_attached_key(void)
{
    if (pthread_key_create(&attached_key, detach_at_exit) != 0)
        fatal("cannot attach a thread for an upcall");
}

/* A thread of C's own stays attached, as a daemon, until it ends. */
static COLD Thread *attach(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_attached_key);
    JavaVM *vm = NULL;
    jsize count = 0;
    void *env = NULL;
    if (JNI_GetCreatedJavaVMs(&vm, 1, &count) != JNI_OK || count == 0 ||
        (*vm)->AttachCurrentThreadAsDaemon(vm, &env, NULL) != JNI_OK)
        fatal("cannot attach a thread for an upcall");
    pthread_setspecific(attached_key, vm);
    return thread_current();
}

/* The class library's own code catches what the target throws, so this is an error such as a stack overflow.
 */
static COLD _Noreturn void die_of_exception(Thread *t)
{
    exception_print(t->exception);
    fatal("an upcall from native code ended in an exception");
}

static Method *entry_of(Ref handle)
{
    Ref member =
        object_get_ref(object_get_ref(handle, library_offsets.handle_form), library_offsets.form_entry);
    return OBJECT_FIELD(Method *, member, library_offsets.member_target);
}

Result upcall_run(uint32_t number, uint64_t *places, const uint64_t *stack)
{
    /* Pairs with the store that published the stub. */
    const UpcallStub *upcall = atomic_load_explicit(&upcalls[number], memory_order_acquire);
    if (unlikely(!upcall))
        fatal("native code called an upcall stub whose arena is closed");
    Thread *t = thread_current();
    if (unlikely(!t))
        t = attach();
    if (unlikely(gc_is_running(&t->mutator)))
        fatal("an upcall was made from a critical function or a signal handler");
    uint64_t buffer[RESULT_BUFFER_WORDS] = {0};
    Value arguments[upcall->count + 1], returned = {0};
    places[PLACE_RESULT_BUFFER] = (uintptr_t)buffer;
    for (uint32_t i = 0; i < upcall->count; i++) {
        uint32_t place = upcall->places[i];
        arguments[i + 1].bits = place < PLACE_STACK ? places[place] : stack[place - PLACE_STACK];
    }
    /* The target may close the stub's arena. */
    ResultLayout layout = upcall->result;

    thread_leave_native(t);
    arguments[0].bits = gc_load(upcall->handle);
    if (unlikely(t->exception || !engine_invoke(t, entry_of(arguments[0].ref), arguments, &returned)))
        die_of_exception(t);
    thread_enter_native(t);

    Result result = {0};
    result.parts[layout.parts[0]] = returned.bits;
    for (unsigned i = 0; layout.count > 1 && i < layout.count; i++)
        result.parts[layout.parts[i]] = buffer[layout.buffer_indexes[i]];
    return result;
}

const BuiltinEntry upcall_builtins[] = {
    {LINKER, "registerNatives", NULL, builtin_no_work},
    {LINKER, "makeUpcallStub", NULL, make},
    {STUBS, "registerNatives", NULL, builtin_no_work},
    {STUBS, "freeUpcallStub0", NULL, release},
    {0},
};
