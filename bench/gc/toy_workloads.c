#include "bench/gc/toy_workloads.h"

#include "tests/unit/gc/toy.h"

static ToyThread thread;
static Mutator *const m = &thread.mutator;

void workload_start(void)
{
    toy_init((GcConfig){.max_bytes = (size_t)2 << 30, .processors = 2});
    toy_attach(&thread);
}

bool workload_allocate_nodes(uint32_t count)
{
    for (uint32_t i = 1; i <= count; i++)
        thread.roots[0] = toy_new_node(&thread, i);
    return toy_node(thread.roots[0])->value == count;
}

bool workload_allocate_bytes(uint32_t length)
{
    uint8_t *last = toy_bytes(toy_new(&thread, TOY_BYTES, length)) + length - 1;
    return (*last)++ == 0;
}

bool workload_cross_to_native(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        gc_enter_native(m);
        gc_leave_native(m);
    }
    return gc_is_running(m);
}

static RefSlot *entry(uint32_t index)
{
    return toy_slot(thread.roots[1], index);
}

/* Links entries [from, end) in preorder, and returns the first. */
static Ref link_tree(uint32_t from, uint32_t end)
{
    if (from == end)
        return REF_NULL;
    Ref node = gc_load(entry(from));
    uint32_t middle = from + 1 + (end - from - 1) / 2;
    gc_store(m, toy_slot(node, 0), link_tree(middle, end));
    gc_store(m, toy_slot(node, 1), link_tree(from + 1, middle));
    return node;
}

void workload_build_tree(uint32_t nodes, bool scattered)
{
    uint64_t random = 1;
    thread.roots[0] = REF_NULL;
    thread.roots[1] = toy_new(&thread, TOY_ARRAY, nodes);
    for (uint32_t i = 0; i < nodes; i++) {
        Ref node = toy_new_node(&thread, i);
        uint32_t place = scattered ? (uint32_t)(toy_random(&random) % (i + 1)) : i;
        gc_store(m, entry(i), gc_load(entry(place)));
        gc_store(m, entry(place), node);
    }
    thread.roots[0] = link_tree(0, nodes);
    thread.roots[1] = REF_NULL;
    gc_collect(m);
}

void workload_collect(void)
{
    gc_collect(m);
}

static uint32_t count_from(Ref node)
{
    return node ? 1 + count_from(gc_load(toy_slot(node, 0))) + count_from(gc_load(toy_slot(node, 1))) : 0;
}

uint32_t workload_count_tree(void)
{
    return count_from(thread.roots[0]);
}
