/* The order of these steps is the class library's: each relies on those before it. */
#include "vm/boot/startup.h"

#include <stdio.h>
#include <unistd.h>

#include "cpu_order.h"
#include "gc/gc.h"
#include "loader/load/boot_classes.h"
#include "loader/registry/module_graph.h"
#include "runtime/base/embedder.h"
#include "runtime/base/machine.h"
#include "runtime/frames/backtrace.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/objects/release.h"
#include "runtime/options/log.h"
#include "runtime/options/options.h"
#include "runtime/options/properties.h"
#include "runtime/threads/life_cycle.h"
#include "runtime/upcalls.h"
#include "vm/boot/java_home.h"
#include "vm/inspect/flags.h"
#include "vm/inspect/thread_dump.h"
#include "vm/jdk/internal/signals.h"
#include "vm/jdk/lang/version.h"
#include "vm/jni/jni_functions.h"
#include "vm/jvmti/agents.h"
#include "vm/native/binding.h"
#include "vm/recorder/recorder.h"
#include "vm/run/engine.h"
#include "vm/tools/attach.h"
#include "vm/tools/counters.h"
#include "vm/tools/management_agent.h"
#include "vm/tools/profiler.h"

#define UNSAFE_CONSTANTS "jdk/internal/misc/UnsafeConstants"
#define SYSTEM "java/lang/System"

static const char *create_memory(void)
{
    if (!cpu_can_publish_to_all())
        return "The system call membarrier is missing or forbidden. It needs Linux 4.14 or later";
    if (!method_area_init())
        return "Cannot reserve address space for the method area";
    return gc_init(&(GcConfig){.min_bytes = options.min_heap_bytes,
                               .max_bytes = options.max_heap_bytes,
                               .layout_base = method_area_base,
                               .processors = options.processors,
                               .log = options.log_gc,
                               .verify = options.gc_verify,
                               .stress = options.gc_stress});
}

/* Everything short of running Java. Returns null, or the reason for failing. */
static const char *create_vm(void)
{
    if (options.print_flags)
        flags_print();
    if (options.skip_program)
        embedder_exit(0);
    if (options.raise_file_limit)
        machine_raise_file_limit();
    signals_init();
    management_agent_prepare();
    threads_init(jni_function_table());
    const char *problem = log_init() ?: java_home_init() ?: create_memory() ?: engine_init() ?: binding_init() ?: profiler_init() ?: agents_load();
    if (problem)
        return problem;
    Thread *t = thread_attach(0);
    return t ? loader_init(t) : "Cannot reserve address space for the main thread's stack";
}

/* The class's initialiser stores placeholders, which Unsafe must never see. */
static bool describe_machine(Thread *t)
{
    const Class *class = KNOWN_CLASS(t, UNSAFE_CONSTANTS);
    if (!class)
        return false;
    Ref statics = class->mirror;
    OBJECT_FIELD(int32_t, statics, known_field_offset(UNSAFE_CONSTANTS, "ADDRESS_SIZE0")) = sizeof(void *);
    OBJECT_FIELD(int32_t, statics, known_field_offset(UNSAFE_CONSTANTS, "PAGE_SIZE")) = getpagesize();
    OBJECT_FIELD(bool, statics, known_field_offset(UNSAFE_CONSTANTS, "BIG_ENDIAN")) =
        __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    OBJECT_FIELD(bool, statics, known_field_offset(UNSAFE_CONSTANTS, "UNALIGNED_ACCESS")) = true;
    return true;
}

static bool initialize_core_classes(Thread *t)
{
    return KNOWN_CLASS(t, "java/lang/String") && describe_machine(t) && KNOWN_CLASS(t, SYSTEM) &&
           KNOWN_CLASS(t, "java/lang/Class") && threads_create_main(t) && exception_preallocate(t) &&
           KNOWN_CLASS(t, "java/lang/Module") && KNOWN_CLASS(t, "java/lang/reflect/Method") &&
           KNOWN_CLASS(t, "java/lang/ref/Finalizer");
}

/* A full stack must not be the first to need these. */
static bool initialize_linkage_errors(Thread *t)
{
    return KNOWN_CLASS(t, "java/lang/ExceptionInInitializerError") &&
           KNOWN_CLASS(t, "java/lang/NoClassDefFoundError");
}

/* The accessors that reflection would generate after 15 calls only help a JIT. */
static bool keep_native_reflection(void)
{
    if (!release_has(FEATURE_VIRTUAL_THREADS))
        properties_default("sun.reflect.inflationThreshold", "2147483647");
    return true;
}

/* Where reflection uses method handles, it refuses to read fields until this class is initialised. */
static bool initialize_method_handles(Thread *t)
{
    return !release_has(FEATURE_VIRTUAL_THREADS) || KNOWN_CLASS(t, "java/lang/invoke/MethodHandleNatives");
}

static bool run_phase(Thread *t, const char *name)
{
    return engine_invoke(t, known_method(t, SYSTEM, name, "()V"), NULL, NULL);
}

/* If no exception is pending after a failure, the class library has printed the reason. */
static bool create_boot_layer(Thread *t)
{
    Value print_to_stderr = {.i = false}, print_stack_trace = {.i = false}, status;
    if (!engine_invoke(t, known_method(t, SYSTEM, "initPhase2", "(ZZ)I"),
                       (Value[]){print_to_stderr, print_stack_trace}, &status) ||
        status.i != 0)
        return false;
    module_system_initialized();
    agents_vm_started(t);
    return true;
}

/* SIGQUIT is a tool's request to attach, or else a user's for a thread dump. */
static void on_quit(Thread *t)
{
    if (attach_listen_if_asked(t))
        return;
    thread_dump_print(t);
    agents_dump_data(t);
}

static bool start_dispatcher(Thread *t)
{
    return signals_start_dispatcher(
        t,
        (DispatcherDuties){on_quit, counters_are_wanted() ? counters_update : NULL, COUNTERS_PERIOD_NANOS});
}

Thread *boot_vm(void)
{
    const char *problem = create_vm();
    if (problem) {
        embedder_print(stderr, "%s\n", problem);
        return NULL;
    }
    Thread *t = thread_current();
    if (initialize_core_classes(t) && initialize_linkage_errors(t) && keep_native_reflection() &&
        version_publish(t) && run_phase(t, "initPhase1") && start_dispatcher(t) &&
        initialize_method_handles(t) && create_boot_layer(t) && run_phase(t, "initPhase3") &&
        management_agent_start(t) && recorder_start_from_options(t))
        return t;
    if (t->exception) {
        embedder_print(stderr, "Error occurred during initialization of VM\n");
        exception_print(t->exception);
    }
    thread_enter_native(t);
    return NULL;
}
