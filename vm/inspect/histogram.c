#include "vm/inspect/histogram.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "loader/registry/module_graph.h"
#include "runtime/objects/mirror.h"
#include "runtime/threads/thread_list.h"
#include "vm/inspect/reachable.h"

#define FIRST_CAPACITY 1024

static void add_roots(Thread *thread, void *walk)
{
    reachable_add_roots(walk, &thread->mutator);
}

void heap_visit_reachable(Thread *t, void (*visit)(Ref object, void *context), void *context)
{
    ReachableWalk *walk = reachable_begin(&t->mutator, visit, context);
    threads_visit_stopped(add_roots, walk);
    reachable_end(walk);
}

ClassTally *heap_census_find(const HeapCensus *census, const Class *class)
{
    for (uint32_t i = (uint32_t)(class_id(class) * 0x9e3779b97f4a7c15U >> 32);; i++) {
        ClassTally *entry = &census->entries[i & (census->capacity - 1)];
        if (entry->class == class || !entry->class)
            return entry;
    }
}

static void resize(HeapCensus *census, uint32_t capacity)
{
    HeapCensus old = *census;
    census->capacity = capacity;
    census->entries = xcalloc(capacity, sizeof(ClassTally));
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].class)
            *heap_census_find(census, old.entries[i].class) = old.entries[i];
    free(old.entries);
}

static void add_class(HeapCensus *census, Class *class)
{
    for (ClassTally *entry; class && !(entry = heap_census_find(census, class))->class;
         class = class->super) {
        entry->class = class;
        if (++census->count > census->capacity / 2)
            resize(census, census->capacity * 2);
    }
}

static void count_object(Ref object, void *context)
{
    HeapCensus *census = context;
    Class *class = object_class(object);
    add_class(census, class);
    if (class->layout.kind == GC_EXTENDED)
        add_class(census, mirror_class(object));
    ClassTally *tally = heap_census_find(census, class);
    tally->instances++;
    tally->size_bytes += reachable_size_bytes(object);
}

HeapCensus heap_census_take(Thread *t)
{
    HeapCensus census = {0};
    resize(&census, FIRST_CAPACITY);
    heap_visit_reachable(t, count_object, &census);
    return census;
}

/* The largest first, and entries without instances last. */
static int compare_tallies(const void *first, const void *second)
{
    const ClassTally *a = first, *b = second;
    if (a->size_bytes != b->size_bytes)
        return a->size_bytes > b->size_bytes ? -1 : 1;
    return a->size_bytes ? strcmp(a->class->name->text, b->class->name->text) : 0;
}

static void describe_tally(Buffer *text, uint32_t rank, const ClassTally *tally)
{
    const char *module = module_name_of(tally->class), *version = module_version_of(tally->class);
    buffer_printf(text, "%4u: %13" PRIu64 "  %13" PRIu64 "  %s", rank, tally->instances, tally->size_bytes,
                  class_external_name(tally->class));
    if (module)
        buffer_printf(text, " (%s%s%s)", module, version ? "@" : "", version ?: "");
    buffer_printf(text, "\n");
}

void heap_census_describe(Thread *t, Buffer *text)
{
    threads_stop(t);
    HeapCensus census = heap_census_take(t);
    qsort(census.entries, census.capacity, sizeof(ClassTally), compare_tallies);
    buffer_printf(text, " num     #instances         #bytes  class name (module)\n"
                        "-------------------------------------------------------\n");
    ClassTally total = {0};
    for (uint32_t i = 0; census.entries[i].instances; i++) {
        describe_tally(text, i + 1, &census.entries[i]);
        total.instances += census.entries[i].instances;
        total.size_bytes += census.entries[i].size_bytes;
    }
    gc_world_resume(&t->mutator);
    buffer_printf(text, "Total %13" PRIu64 "  %13" PRIu64 "\n", total.instances, total.size_bytes);
    free(census.entries);
}
