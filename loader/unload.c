/* A class is dead when its mirror is, and a loader when its object is. Both are found after a major's
 * marking, on the collector's thread, which removes every mention of them in one pause and frees them after
 * it.
 *
 * Invariant: whatever a class's records name is reachable from its mirror, or is one of the weak mentions
 * that the pause removes: the engine's caches, loader constraints, and the modules that another reads or
 * exports to. */
#include "loader/unload.h"

#include <stdlib.h>

#include "gc/gc.h"
#include "gc/unloading.h"
#include "loader/build.h"
#include "loader/constraints.h"
#include "loader/loader.h"
#include "runtime/objects/mirror.h"
#include "runtime/options/log.h"
#include "runtime/options/options.h"

/* Between two majors, mortal records may grow by what was alive, and at least by this much. */
#define LEAST_ALLOWANCE_BYTES ((size_t)8 << 20)
/* A major costs in proportion to the heap, so the allowance is also at least this part of it. */
#define HEAP_FRACTION 16
/* Estimates for what a class and a loader come to own as they are used: code, tables, a mirror. */
#define CLASS_BYTES_PER_FILE_BYTE 2
#define CLASS_EXTRA_BYTES 1024
#define LOADER_EXTRA_BYTES 1024
#define SYMBOLS_WORTH_A_PAUSE 4096

/* Under records_lock. */
static struct {
    VECTOR(Loader *) loaders; /* All but the boot loader. */
    VECTOR(Class *) mortal_classes;
    size_t allowance_bytes;
    size_t grown_bytes; /* Since the last major. */
} registry = {.allowance_bytes = LEAST_ALLOWANCE_BYTES};

static _Atomic bool overdue;
static _Atomic uint64_t unloaded_count;

typedef struct {
    VECTOR(Class *) classes;
    VECTOR(Loader *) loaders;
} Dead;

static bool holds_up_pauses(void)
{
    const Thread *t = thread_current();
    return t && gc_is_running(&t->mutator);
}

void unload_init(void)
{
    symbol_set_reader_check(holds_up_pauses);
}

uint64_t unload_count(void)
{
    return atomic_load_explicit(&unloaded_count, memory_order_relaxed);
}

static size_t class_weight_bytes(const Class *class)
{
    return class->life->block_bytes + CLASS_BYTES_PER_FILE_BYTE * class->life->file_bytes + CLASS_EXTRA_BYTES;
}

static void grow_locked(size_t size_bytes)
{
    bool was_due = registry.grown_bytes > registry.allowance_bytes;
    registry.grown_bytes += size_bytes;
    if (!was_due && registry.grown_bytes > registry.allowance_bytes)
        gc_request_major();
    overdue = registry.grown_bytes > 2 * registry.allowance_bytes;
}

void unload_enlist_loader_locked(Loader *loader)
{
    VECTOR_PUSH(&registry.loaders, loader);
    grow_locked(sizeof *loader + LOADER_EXTRA_BYTES);
}

Loader *unload_loader_at_locked(uint32_t position)
{
    return position < registry.loaders.count ? registry.loaders.items[position] : NULL;
}

void unload_enlist_class_locked(Class *class)
{
    if (!class_is_mortal(class))
        return;
    VECTOR_PUSH(&registry.mortal_classes, class);
    grow_locked(class_weight_bytes(class));
}

void unload_release_class(Thread *t, Class *class)
{
    if (!class_is_mortal(class))
        return;
    gc_root_free(&t->mutator, class->life->root);
    class->life->root = NULL;
}

void unload_keep_pace(Thread *t)
{
    if (atomic_load_explicit(&overdue, memory_order_relaxed))
        gc_collect(&t->mutator);
}

/* The collector has cleared the weak roots by now. */
static bool loader_is_dead(const Loader *loader)
{
    return !gc_load_unhealed(loader->object);
}

/* Sets the next allowance, and returns whether any class or loader is no longer strongly reachable. */
static bool take_stock(void)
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

static void take_dead_locked(Dead *dead)
{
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

static void clean_loader_locked(Loader *loader, const Dead *dead)
{
    for (Class **link = &loader->newest; *link;) {
        Class *class = *link;
        if (class_fate(class) == GC_FATE_DEAD) {
            *link = class->life->older;
        } else {
            engine_clean_class(class);
            link = &class->life->older;
        }
    }
    if (dead->loaders.count) {
        constraints_forget_dead_locked(loader);
        module_forget_dead_locked(loader);
    }
}

static void remove_mentions(void *context)
{
    Dead *dead = context;
    engine_retire_code();
    pthread_mutex_lock(&records_lock);
    take_dead_locked(dead);
    clean_loader_locked(loader_boot(), dead);
    for (uint32_t i = 0; i < registry.loaders.count; i++)
        clean_loader_locked(registry.loaders.items[i], dead);
    pthread_mutex_unlock(&records_lock);
    symbol_free_unused(); /* Those of this pause's classes are left for the next. */
}

static void free_class(Class *class)
{
    if (!class_is_array(class)) {
        atomic_fetch_add_explicit(&unloaded_count, 1, memory_order_relaxed);
        if (options.log_class_unload)
            log_line("class,unload", "unloading class %s", class_external_name(class));
    }
    engine_free_class(class);
    class_free_records(class);
}

static void free_loader(Loader *loader)
{
    constraints_free(loader);
    module_free_all(loader);
    table_free(&loader->classes);
    gc_weak_root_free(NULL, loader->object);
    free(loader);
}

void loader_unload_classes(void)
{
    if (!take_stock() && !engine_has_stale_code() && symbol_unused_count() < SYMBOLS_WORTH_A_PAUSE)
        return;
    Dead dead = {0};
    gc_pause_for_unloading(remove_mentions, &dead);
    engine_free_retired_code();
    /* Newest first, since freeing a class reads its superclass. */
    for (uint32_t i = dead.classes.count; i-- > 0;)
        free_class(dead.classes.items[i]);
    for (uint32_t i = 0; i < dead.loaders.count; i++)
        free_loader(dead.loaders.items[i]);
    free((void *)dead.classes.items);
    free((void *)dead.loaders.items);
}
