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

ClassTally *histogram_find(const Histogram *histogram, const Class *class)
{
    for (uint32_t i = (uint32_t)(class_id(class) * 0x9e3779b97f4a7c15U >> 32);; i++) {
        ClassTally *entry = &histogram->entries[i & (histogram->capacity - 1)];
        if (entry->class == class || !entry->class)
            return entry;
    }
}

static void resize(Histogram *histogram, uint32_t capacity)
{
    Histogram old = *histogram;
    histogram->capacity = capacity;
    histogram->entries = xcalloc(capacity, sizeof(ClassTally));
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].class)
            *histogram_find(histogram, old.entries[i].class) = old.entries[i];
    free(old.entries);
}

static void add_class(Histogram *histogram, Class *class)
{
    for (ClassTally *entry; class && !(entry = histogram_find(histogram, class))->class;
         class = class->super) {
        entry->class = class;
        if (++histogram->count > histogram->capacity / 2)
            resize(histogram, histogram->capacity * 2);
    }
}

static void count_object(Ref object, void *context)
{
    Histogram *histogram = context;
    Class *class = object_class(object);
    add_class(histogram, class);
    if (class->layout.kind == GC_EXTENDED)
        add_class(histogram, mirror_class(object));
    ClassTally *tally = histogram_find(histogram, class);
    tally->instances++;
    tally->size_bytes += reachable_size_bytes(object);
}

Histogram histogram_take(Thread *t)
{
    Histogram histogram = {0};
    resize(&histogram, FIRST_CAPACITY);
    heap_visit_reachable(t, count_object, &histogram);
    return histogram;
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

void histogram_describe(Thread *t, Buffer *text)
{
    threads_stop(t);
    Histogram histogram = histogram_take(t);
    qsort(histogram.entries, histogram.capacity, sizeof(ClassTally), compare_tallies);
    buffer_printf(text, " num     #instances         #bytes  class name (module)\n"
                        "-------------------------------------------------------\n");
    ClassTally total = {0};
    for (uint32_t i = 0; histogram.entries[i].instances; i++) {
        describe_tally(text, i + 1, &histogram.entries[i]);
        total.instances += histogram.entries[i].instances;
        total.size_bytes += histogram.entries[i].size_bytes;
    }
    gc_world_resume(&t->mutator);
    buffer_printf(text, "Total %13" PRIu64 "  %13" PRIu64 "\n", total.instances, total.size_bytes);
    free(histogram.entries);
}
