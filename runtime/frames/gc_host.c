/* The VM's answers to the collector. */
#include <assert.h>

#include "gc/host.h"
#include "runtime/frames/stack_walk.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/options/log.h"
#include "runtime/upcalls.h"

static_assert(offsetof(Thread, mutator) == 0, "a Mutator's address is its Thread's");

static void visit_range(Ref *start, const Ref *end, GcRootVisitor visit, void *context)
{
    for (Ref *root = start; root < end; root++)
        if (*root)
            visit(root, context);
}

void gc_host_visit_roots(Mutator *m, GcRootVisitor visit, void *context)
{
    Thread *thread = (Thread *)m;
    if (thread->exception)
        visit(&thread->exception, context);
    if (thread->object)
        visit(&thread->object, context);
    if (thread->virtual_thread)
        visit(&thread->virtual_thread, context);
    if (thread->scoped_values)
        visit(&thread->scoped_values, context);
    handle_stack_visit(&thread->handles, visit, context);
    visit_range(thread->locks.base, thread->locks.top, visit, context);
    stack_visit_roots(thread, visit, context);
}

void gc_host_polled(Mutator *m)
{
    profiler_thread_polled((Thread *)m);
}

int64_t gc_host_swap_soft_clock(int64_t millis)
{
    const Class *class = KNOWN_LOADED_CLASS("java/lang/ref/SoftReference");
    if (!class || !class->mirror)
        return millis;
    /* A mirror never moves, so any thread may touch its primitive fields. */
    _Atomic int64_t *clock = object_at(class->mirror, KNOWN_OFFSET("java/lang/ref/SoftReference", "clock"));
    return atomic_exchange_explicit(clock, millis, memory_order_relaxed);
}

void gc_host_log(const char *text)
{
    log_line("gc", "%s", text);
}

void gc_host_visit_lingering(GcRootVisitor visit, void *context)
{
    engine_visit_constants(visit, context);
}

void gc_host_unload(void)
{
    loader_unload_classes();
}
