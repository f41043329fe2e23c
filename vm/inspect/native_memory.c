#include "vm/inspect/native_memory.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "gc/monitoring.h"
#include "loader/load/define.h"
#include "runtime/base/c_heap.h"
#include "runtime/stacks/thread_record.h"
#include "runtime/threads/thread_list.h"

typedef struct {
    const char *name;
    size_t reserved_bytes, committed_bytes;
    const char *counted; /* Null, or what `count` is the number of. */
    uint64_t count;
} Use;

typedef struct {
    uintptr_t low, high;
} Stack;

typedef VECTOR(Stack) Stacks;

static void note_stacks(Thread *other, void *stacks)
{
    uintptr_t base = (uintptr_t)other->java_stack.base;
    VECTOR_PUSH((Stacks *)stacks, (Stack){base, base + other->life->stack_bytes});
    VECTOR_PUSH((Stacks *)stacks, (Stack){other->native_stack.low, other->native_stack.high});
}

/* 0 for a stack that has gone. */
static size_t resident_bytes(Stack stack)
{
    size_t page_bytes = (size_t)getpagesize(), resident = 0;
    uintptr_t start = stack.low & -page_bytes;
    size_t pages = (stack.high - start) / page_bytes;
    AUTO_FREE unsigned char *states = xcalloc(pages + 1, 1);
    if (mincore((void *)start, pages * page_bytes, states) == 0)
        for (size_t i = 0; i < pages; i++)
            resident += states[i] & 1;
    return resident * page_bytes;
}

static Use use_of_threads(Thread *t)
{
    Stacks stacks = {0};
    thread_visit_all(t, note_stacks, &stacks);
    Use use = {"Thread", .counted = "threads", .count = stacks.count / 2};
    thread_enter_native(t);
    VECTOR_EACH (stack, &stacks) {
        use.reserved_bytes += stack->high - stack->low;
        use.committed_bytes += resident_bytes(*stack);
    }
    thread_leave_native(t);
    free(stacks.items);
    return use;
}

static void describe_sizes(Buffer *text, Use use, unsigned shift, const char *unit)
{
    size_t half = ((size_t)1 << shift) / 2;
    buffer_printf(text, "reserved=%zu%s, committed=%zu%s", (use.reserved_bytes + half) >> shift, unit,
                  (use.committed_bytes + half) >> shift, unit);
}

void native_memory_describe(Thread *t, Buffer *text, unsigned shift, const char *unit)
{
    Use threads = use_of_threads(t);
    GcDetails heap = gc_details();
    MethodAreaUsage classes = method_area_usage(false), code = method_area_usage(true);
    ClassCounts counts = loader_class_counts();
    size_t own_bytes = weft_heap_bytes ? weft_heap_bytes() : 0;
    struct mallinfo2 process = mallinfo2();
    const Use uses[] = {
        {"Java Heap", heap.stats.max_bytes, heap.stats.committed_bytes},
        {"Class", classes.max_bytes, classes.committed_bytes, "classes", counts.loaded - counts.unloaded},
        threads,
        {"Code", code.max_bytes, code.committed_bytes},
        {"GC", heap.table_bytes, heap.table_bytes},
        {"Internal", own_bytes, own_bytes},
        {"Other", process.arena + process.hblkhd, process.uordblks + process.hblkhd},
    };
    Use total = {0};
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        total.reserved_bytes += uses[i].reserved_bytes;
        total.committed_bytes += uses[i].committed_bytes;
    }
    buffer_printf(text, "\nNative Memory Tracking:\n\nTotal: ");
    describe_sizes(text, total, shift, unit);
    buffer_printf(text, "\n\n");
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        buffer_printf(text, "-%26s (", uses[i].name);
        describe_sizes(text, uses[i], shift, unit);
        buffer_printf(text, ")\n");
        if (uses[i].counted)
            buffer_printf(text, "%28s(%s #%" PRIu64 ")\n", "", uses[i].counted, uses[i].count);
        buffer_printf(text, "\n");
    }
}
