/* What `runtime` and `loader` ask of the layers above them: their only calls upward. */
#pragma once

#include "gc/host.h"
#include "runtime/classes/class.h"

/* Defined in loader. */

/* A class or array class that the boot loader has loaded, or null. Does not collect. */
Class *loader_find_boot_class(const Symbol *name);
/* Loads it if need be. Throws NoClassDefFoundError. */
MUST_USE Class *loader_load_boot_class(Thread *t, const Symbol *name);
/* The class of arrays of `component`. Can throw. */
MUST_USE Class *class_array_of(Thread *t, Class *component);
/* Links and initialises (JVMS 5.5). True also while `t` itself is initialising the class. */
MUST_USE bool class_initialize(Thread *t, Class *class);
/* Frees the classes and loaders that the major under way has found dead. */
void loader_unload_classes(void);

/* Defined in vm. */

/* Runs exactly `method`, with no selection and no initialisation, on `method->argument_count` values. They
 * are copied to the Java stack before anything can collect. `result` may be null. No exception is pending. */
MUST_USE bool engine_invoke(Thread *t, Method *method, const Value *arguments, Value *result);
/* Verifies a class file that has no stack maps (JVMS 4.10.2). Can throw. */
MUST_USE bool verify_by_inference(Thread *t, Class *class);
/* The last step of linking a class. Can throw. */
MUST_USE bool engine_class_linked(Thread *t, Class *class);
/* Drops the code that relied on `method` not being overridden. The caller holds no lock. May collect. */
void engine_method_overridden(Thread *t, Method *method);
/* Computes the live slots of first-level code, at the first need. From any thread; does not collect. */
const struct Liveness *engine_liveness(struct Code *code);
struct ClassDefinition;
/* One block of the C heap. After the class file comes the one that a retransformation starts from, unless
 * that is the same: it is as the file was before the agents that can retransform saw it. */
typedef struct {
    uint8_t *bytes;
    uint32_t length, base_length;
} TransformedFile;
/* Offers a class file to agents. The caller frees the bytes of `*changed`, which are null if none changed it.
 */
MUST_USE bool agents_transform(Thread *t, const struct ClassDefinition *definition, TransformedFile *changed);
/* These tell agents, if any ask. May collect, and leave a pending exception as it is. */
void agents_class_loaded(Thread *t, Class *class);
void agents_class_linked(Thread *t, Class *class);
void agents_thread_started(Thread *t);
void agents_thread_ending(Thread *t);
typedef enum {
    MONITOR_CONTENDED,
    MONITOR_ENTERED, /* After it was contended. */
    MONITOR_WAITING, /* `detail` is the time limit in milliseconds. */
    MONITOR_WAITED,  /* `detail` is whether that ran out. */
} MonitorEvent;
void agents_monitor_event(Thread *t, MonitorEvent kind, Ref *handle, int64_t detail);
/* Whether there is an agent, which may change classes that are not yet loaded. */
bool agents_are_present(void);
/* Writes the heap dump that the options may ask for at the first OutOfMemoryError. May collect. */
void heap_dump_on_out_of_memory(Thread *t, const char *message);
/* Stops every other thread for good, so that none calls a library while the process takes it down. Leaves `t`
 * in native state. */
void shutdown_stop_threads(Thread *t);

/* For -Xprof, by the thread itself while it is running. None collects. */
void profiler_thread_attached(Thread *t);
void profiler_thread_polled(Thread *t);
void profiler_thread_detaching(Thread *t);

/* Unloading, in this order, on the collector's thread. */

/* Visits Code.constants of all optimised code. */
void engine_visit_constants(GcRootVisitor visit, void *context);
/* Whether optimised code holds something that is no longer strongly reachable, or much of it is superseded.
 */
bool engine_has_stale_code(void);
/* With the world stopped: withdraws such code, and retires it if no frame is in it, with that of dead
 * classes. */
void engine_retire_code(void);
/* With the world stopped, for every class that survives: removes the mentions of what is to be freed. */
void engine_clean_class(Class *class);
void engine_free_retired_code(void);
/* Frees all that `vm` has attached to a dead class. */
void engine_free_class(Class *class);
