#include "tests/unit/gc/toy.h"

#include "gc/host.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const GcRefRun node_runs[] = {{offsetof(ToyNode, slots), 2}};
static const GcRefRun reference_runs[] = {{offsetof(ToyReference, next), 2}};

static GcLayout layouts[TOY_CLASSES] = {
    [TOY_NODE] = {sizeof(ToyNode), GC_PLAIN, 0, 1, node_runs},
    [TOY_BYTES] = {sizeof(ArrayHeader), GC_PRIMITIVE_ARRAY, 0},
    [TOY_ARRAY] = {sizeof(ArrayHeader), GC_REF_ARRAY, REF_SIZE_SHIFT},
    [TOY_EXTENDED] = {sizeof(ExtendedHeader), GC_EXTENDED},
    [TOY_OWNED] = {sizeof(ToyNode), GC_PLAIN, 0, 1, node_runs},
    [TOY_SOFT] = {sizeof(ToyReference), GC_SOFT_REFERENCE, 0, 1, reference_runs},
    [TOY_WEAK] = {sizeof(ToyReference), GC_WEAK_REFERENCE, 0, 1, reference_runs},
    [TOY_FINAL] = {sizeof(ToyReference), GC_FINAL_REFERENCE, 0, 1, reference_runs},
    [TOY_PHANTOM] = {sizeof(ToyReference), GC_PHANTOM_REFERENCE, 0, 1, reference_runs},
};

static _Atomic int64_t soft_clock;
static pthread_mutex_t log_lock = PTHREAD_MUTEX_INITIALIZER;
static char log_text[1 << 16];

void gc_host_visit_roots(Mutator *m, GcRootVisitor visit, void *context)
{
    ToyThread *t = (ToyThread *)m;
    for (size_t i = 0; i < TOY_ROOTS; i++) {
        if (t->roots[i])
            visit(&t->roots[i], context);
    }
}

int64_t gc_host_swap_soft_clock(int64_t millis)
{
    return atomic_exchange(&soft_clock, millis);
}

void gc_host_visit_lingering(GcRootVisitor visit, void *context)
{
    (void)visit;
    (void)context;
}

void gc_host_polled(Mutator *m)
{
    (void)m;
}

void gc_host_unload(void)
{
}

void gc_host_fatal(const char *message)
{
    (void)fprintf(stderr, "%s\n", message);
    abort();
}

void gc_host_log(const char *text)
{
    pthread_mutex_lock(&log_lock);
    size_t length = strlen(log_text);
    (void)snprintf(log_text + length, sizeof log_text - length, "%s\n", text);
    pthread_mutex_unlock(&log_lock);
}

const char *toy_log(void)
{
    static char copy[sizeof log_text];
    pthread_mutex_lock(&log_lock);
    memcpy(copy, log_text, sizeof copy);
    pthread_mutex_unlock(&log_lock);
    return copy;
}

void toy_init(GcConfig config)
{
    config.layout_base = (const uint8_t *)layouts;
    const char *error = gc_init(&config);
    if (error) {
        (void)fprintf(stderr, "%s\n", error);
        abort();
    }
    gc_set_reference_fields(
        (GcReferenceFields){offsetof(ToyReference, referent), offsetof(ToyReference, next),
                            offsetof(ToyReference, discovered), offsetof(ToyReference, timestamp)});
}

void toy_attach(ToyThread *t)
{
    memset(t, 0, sizeof *t);
    gc_mutator_attach(&t->mutator, UINTPTR_MAX);
}

void toy_set_owner(Ref owner)
{
    layouts[TOY_OWNED].owner = owner;
}

static size_t size_of(ToyClass kind, uint32_t length)
{
    size_t element_bytes = kind == TOY_BYTES ? 1 : sizeof(RefSlot);
    return ALIGN_UP(layouts[kind].size_bytes + length * element_bytes, 8);
}

Ref toy_new(ToyThread *t, ToyClass kind, uint32_t length)
{
    return gc_allocate(&t->mutator, kind * sizeof(GcLayout), size_of(kind, length), length);
}

Ref toy_new_pinned(ToyThread *t, ToyClass kind, uint32_t length)
{
    return gc_allocate_pinned(&t->mutator, kind * sizeof(GcLayout), size_of(kind, length), length);
}

Ref toy_new_node(ToyThread *t, uint64_t value)
{
    Ref node = gc_try_allocate(&t->mutator, sizeof(ToyNode) / 8);
    if (node)
        toy_node(node)->header.class_id = TOY_NODE * sizeof(GcLayout);
    else
        node = toy_new(t, TOY_NODE, 0);
    if (node)
        toy_node(node)->value = value;
    return node;
}

Ref toy_new_reference(ToyThread *t, ToyClass kind, const Ref *referent)
{
    Ref reference = toy_new(t, kind, 0);
    if (reference) {
        gc_store(&t->mutator, &toy_reference(reference)->referent, *referent);
        toy_reference(reference)->timestamp = soft_clock;
    }
    return reference;
}

ToyClass toy_class(Ref ref)
{
    return (ToyClass)(toy_node(ref)->header.class_id / sizeof(GcLayout));
}

RefSlot *toy_slot(Ref ref, uint32_t index)
{
    _Static_assert(offsetof(ToyNode, slots) == sizeof(ArrayHeader) &&
                       sizeof(ArrayHeader) == sizeof(ExtendedHeader),
                   "slots start at the same offset in every toy class");
    return (RefSlot *)toy_bytes(ref) + index;
}

uint32_t toy_slot_count(Ref ref)
{
    ToyClass kind = toy_class(ref);
    if (kind == TOY_ARRAY)
        return ((ArrayHeader *)gc_address(ref))->length;
    if (kind == TOY_EXTENDED)
        return ((ExtendedHeader *)gc_address(ref))->extra_refs;
    return kind == TOY_NODE || kind == TOY_OWNED ? 2 : 0;
}
