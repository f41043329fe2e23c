/* Unloading. A class is dead when its mirror (its java.lang.Class) is, and a loader when its object is. The
 * collector's thread finds both after a major collection's marking, removes every mention of them in one
 * pause, and frees them after it.
 *
 * Invariant: whatever a class's records name is reachable from its mirror, or is one of the weak mentions
 * that the pause removes: the engine's caches, loader constraints, and the modules that another reads or
 * exports to. */
#include <assert.h>
#include <stdlib.h>

#include "gc/gc.h"
#include "gc/unloading.h"
#include "loader/construct/class_memory.h"
#include "loader/redefine/versions.h"
#include "loader/registry/constraints.h"
#include "loader/registry/loaders.h"
#include "loader/registry/module_graph.h"
#include "loader/registry/mortals.h"
#include "loader/registry/name_table.h"
#include "loader/registry/records.h"
#include "runtime/objects/mirror.h"
#include "runtime/options/log.h"
#include "runtime/options/options.h"
#include "runtime/upcalls.h"

#define SYMBOLS_WORTH_A_PAUSE 4096

static void clean_loader_locked(Loader *loader, const DeadRecords *dead)
{
    assert(records_are_locked());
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

typedef struct {
    DeadRecords records;
    DeadVersions versions;
} Dead;

static void clean_version(Class *version, void *context)
{
    (void)context;
    engine_clean_class(version);
}

static void remove_mentions(void *context)
{
    DeadRecords *dead = &((Dead *)context)->records;
    engine_retire_code();
    pthread_mutex_lock(&records_lock);
    mortals_take_dead_locked(dead);
    versions_take_dead_locked(&((Dead *)context)->versions);
    versions_visit_locked(clean_version, NULL);
    clean_loader_locked(loader_boot(), dead);
    for (uint32_t i = 0; mortals_loader_at_locked(i); i++)
        clean_loader_locked(mortals_loader_at_locked(i), dead);
    pthread_mutex_unlock(&records_lock);
    symbol_free_unused(); /* Those of this pause's classes are left for the next. */
}

static void free_class(Class *class)
{
    assert(class_is_mortal(class) && !class->life->root);
    if (!class_is_array(class)) {
        mortals_count_unloaded(class);
        if (options.log_class_unload)
            log_line("class,unload", "unloading class %s", class_external_name(class));
    }
    engine_free_class(class);
    class_free_records(class);
}

static void free_loader(Loader *loader)
{
    assert(loader->dead && loader_is_mortal(loader));
    constraints_free(loader);
    module_free_all(loader);
    name_table_free(&loader->classes);
    gc_weak_root_free(NULL, loader->object);
    free(loader);
}

void loader_unload_classes(void)
{
    if (!mortals_survey() && !versions_survey() && !engine_has_stale_code() &&
        symbol_unused_count() < SYMBOLS_WORTH_A_PAUSE)
        return;
    Dead found = {0};
    gc_pause_for_unloading(remove_mentions, &found);
    engine_free_retired_code();
    versions_free(&found.versions);
    DeadRecords dead = found.records;
    /* Newest first, since freeing a class reads its superclass. */
    for (uint32_t i = dead.classes.count; i-- > 0;)
        free_class(dead.classes.items[i]);
    for (uint32_t i = 0; i < dead.loaders.count; i++)
        free_loader(dead.loaders.items[i]);
    free((void *)dead.classes.items);
    free((void *)dead.loaders.items);
}
