#include "loader/registry/mortals.h"

#include <assert.h>

#include "gc/gc.h"
#include "gc/unloading.h"
#include "loader/registry/constraints.h"
#include "loader/registry/records.h"
#include "runtime/objects/mirror.h"

/* Between two majors, mortal records may grow by what was alive, and at least by this much. */
#define LEAST_ALLOWANCE_BYTES ((size_t)8 << 20)
/* A major costs in proportion to the heap, so the allowance is also at least this part of it. */
#define HEAP_FRACTION 16
/* Estimates for what a class and a loader come to own as they are used: code, tables, a mirror. */
#define CLASS_BYTES_PER_FILE_BYTE 2
#define CLASS_EXTRA_BYTES 1024
#define LOADER_EXTRA_BYTES 1024

/* Under records_lock. */
static struct {
    VECTOR(Loader *) loaders; /* All but the boot loader. */
    VECTOR(Class *) mortal_classes;
    size_t allowance_bytes;
    size_t grown_bytes; /* Since the last major. */
} registry = {.allowance_bytes = LEAST_ALLOWANCE_BYTES};

/* The growth is twice the allowance, so threads that define classes wait for a major. */
static _Atomic bool overdue;
static _Atomic uint64_t unloaded_count, unloaded_bytes;

/* Unused symbols are freed in a pause, so a thread that a pause must wait for may read them freely. */
static bool holds_up_pauses(void)
{
    const Thread *t = thread_current();
    return t && gc_is_running(&t->mutator);
}

void mortals_init(void)
{
    symbol_set_reader_check(holds_up_pauses);
}

void mortals_count_unloaded(const Class *class)
{
    atomic_fetch_add_explicit(&unloaded_bytes, class->life->block_bytes, memory_order_relaxed);
    atomic_fetch_add_explicit(&unloaded_count, 1, memory_order_relaxed);
}

uint64_t mortals_unloaded_count(void)
{
    return atomic_load_explicit(&unloaded_count, memory_order_relaxed);
}

uint64_t mortals_unloaded_bytes(void)
{
    return atomic_load_explicit(&unloaded_bytes, memory_order_relaxed);
}

static size_t class_weight_bytes(const Class *class)
{
    return class->life->block_bytes + CLASS_BYTES_PER_FILE_BYTE * (size_t) class->life->file_bytes +
           CLASS_EXTRA_BYTES;
}

static void grow_locked(size_t size_bytes)
{
    assert(records_are_locked());
    bool was_due = registry.grown_bytes > registry.allowance_bytes;
    registry.grown_bytes += size_bytes;
    if (!was_due && registry.grown_bytes > registry.allowance_bytes)
        gc_request_major();
    overdue = registry.grown_bytes > 2 * registry.allowance_bytes;
}

void mortals_add_loader_locked(Loader *loader)
{
    assert(records_are_locked());
    VECTOR_PUSH(&registry.loaders, loader);
    grow_locked(sizeof *loader + LOADER_EXTRA_BYTES);
}

Loader *mortals_loader_at_locked(uint32_t position)
{
    assert(records_are_locked());
    return position < registry.loaders.count ? registry.loaders.items[position] : NULL;
}

void mortals_add_class_locked(Class *class)
{
    assert(records_are_locked());
    if (!class_is_mortal(class))
        return;
    VECTOR_PUSH(&registry.mortal_classes, class);
    grow_locked(class_weight_bytes(class));
}

void mortals_add_version_locked(const Class *version)
{
    grow_locked(class_weight_bytes(version));
}

void mortals_release_class(Thread *t, Class *class)
{
    if (!class_is_mortal(class))
        return;
    assert(class->life->root);
    gc_root_free(&t->mutator, class->life->root);
    class->life->root = NULL;
}

void mortals_keep_pace(Thread *t)
{
    if (atomic_load_explicit(&overdue, memory_order_relaxed))
        gc_collect(&t->mutator);
}

/* The collector has cleared the weak roots by now. */
static bool loader_is_dead(const Loader *loader)
{
    return !gc_load_unhealed(loader->object);
}

bool mortals_survey(void)
{
    size_t heap_share_bytes = gc_stats().used_bytes / HEAP_FRACTION, live_bytes = 0;
    bool found = false;
    pthread_mutex_lock(&records_lock);
    for (uint32_t i = 0; i < registry.mortal_classes.count; i++) {
        const Class *class = registry.mortal_classes.items[i];
        if (class_fate(class) == GC_FATE_LIVE)
            live_bytes += class_weight_bytes(class);
        else
            found = true;
    }
    for (uint32_t i = 0; i < registry.loaders.count && !found; i++)
        found = loader_is_dead(registry.loaders.items[i]);
    size_t wanted_bytes = live_bytes > heap_share_bytes ? live_bytes : heap_share_bytes;
    registry.allowance_bytes = wanted_bytes > LEAST_ALLOWANCE_BYTES ? wanted_bytes : LEAST_ALLOWANCE_BYTES;
    registry.grown_bytes = 0;
    overdue = false;
    pthread_mutex_unlock(&records_lock);
    return found;
}

void mortals_take_dead_locked(DeadRecords *dead)
{
    assert(records_are_locked());
    uint32_t kept = 0;
    for (uint32_t i = 0; i < registry.mortal_classes.count; i++) {
        Class *class = registry.mortal_classes.items[i];
        if (class_fate(class) == GC_FATE_DEAD)
            VECTOR_PUSH(&dead->classes, class);
        else
            registry.mortal_classes.items[kept++] = class;
    }
    registry.mortal_classes.count = kept;
    kept = 0;
    for (uint32_t i = 0; i < registry.loaders.count; i++) {
        Loader *loader = registry.loaders.items[i];
        loader->dead = loader_is_dead(loader);
        if (loader->dead) {
            constraints_abandon_locked(loader);
            VECTOR_PUSH(&dead->loaders, loader);
        } else {
            registry.loaders.items[kept++] = loader;
        }
    }
    registry.loaders.count = kept;
}
