#include "vm/inspect/histogram.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "gc/reachable.h"
#include "loader/registry/module_graph.h"
#include "runtime/objects/mirror.h"
#include "runtime/threads/thread_list.h"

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

uint32_t histogram_position(const Histogram *histogram, const Class *class)
{
    for (HashProbe probe = hash_index_probe(&histogram->index, hash_two(class_id(class), 0));
         hash_probe_next(&probe);)
        if (histogram->tallies.items[probe.position].class == class)
            return probe.position;
    return 0;
}

static void add_class(Histogram *histogram, Class *class)
{
    for (; class && !histogram_position(histogram, class); class = class->super) {
        hash_index_add(&histogram->index, hash_two(class_id(class), 0), histogram->tallies.count);
        VECTOR_PUSH(&histogram->tallies, (ClassTally){class});
    }
}

static void count_object(Ref object, void *context)
{
    Histogram *histogram = context;
    Class *class = object_class(object);
    add_class(histogram, class);
    if (class->layout.kind == GC_EXTENDED)
        add_class(histogram, mirror_class(object));
    ClassTally *tally = &histogram->tallies.items[histogram_position(histogram, class)];
    tally->instances++;
    tally->size_bytes += reachable_size_bytes(object);
}

Histogram histogram_take(Thread *t)
{
    Histogram histogram = {0};
    VECTOR_PUSH(&histogram.tallies, (ClassTally){0});
    heap_visit_reachable(t, count_object, &histogram);
    return histogram;
}

void histogram_free(Histogram *histogram)
{
    free(histogram->tallies.items);
    hash_index_free(&histogram->index);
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
    ClassTally *tallies = histogram.tallies.items;
    qsort(tallies, histogram.tallies.count, sizeof(ClassTally), compare_tallies);
    buffer_printf(text, " num     #instances         #bytes  class name (module)\n"
                        "-------------------------------------------------------\n");
    ClassTally total = {0};
    for (uint32_t i = 0; tallies[i].instances; i++) {
        describe_tally(text, i + 1, &tallies[i]);
        total.instances += tallies[i].instances;
        total.size_bytes += tallies[i].size_bytes;
    }
    gc_world_resume(&t->mutator);
    buffer_printf(text, "Total %13" PRIu64 "  %13" PRIu64 "\n", total.instances, total.size_bytes);
    histogram_free(&histogram);
}
