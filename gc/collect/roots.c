#include "gc/collect/roots.h"

#include "gc/collect/references.h"

#define CHUNK_SLOTS 1022

typedef struct Chunk {
    struct Chunk *next;
    RefSlot slots[CHUNK_SLOTS];
} Chunk;

typedef struct {
    pthread_mutex_t lock;
    Chunk *_Atomic chunks; /* Only ever grows, at the front. */
    size_t unused_count;   /* Slots of the first chunk that were never handed out. */
    VECTOR(RefSlot *) free_slots;
} RootTable;

static RootTable strong = {.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
static RootTable weak = {.lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};

static RefSlot *take_slot_locked(RootTable *table)
{
    if (table->free_slots.count)
        return VECTOR_POP(&table->free_slots);
    if (!table->unused_count) {
        Chunk *chunk = gc_zeroed(sizeof *chunk);
        chunk->next = table->chunks;
        table->chunks = chunk;
        table->unused_count = CHUNK_SLOTS;
    }
    Chunk *first = table->chunks;
    return &first->slots[--table->unused_count];
}

/* A mutator holds `ref`, so any marking under way will find it without the new slot. */
static RefSlot *add(RootTable *table, Ref ref)
{
    assert(gc_is_current(ref));
    pthread_mutex_lock(&table->lock);
    RefSlot *slot = take_slot_locked(table);
    pthread_mutex_unlock(&table->lock);
    atomic_store_explicit(&slot->bits, ref, memory_order_release);
    return slot;
}

static void recycle(RootTable *table, RefSlot *slot)
{
    assert(!gc_load_unhealed(slot));
    pthread_mutex_lock(&table->lock);
    VECTOR_PUSH(&table->free_slots, slot);
    pthread_mutex_unlock(&table->lock);
}

RefSlot *gc_root_new(Mutator *m, Ref ref)
{
    (void)m;
    return add(&strong, ref);
}

void gc_root_set(Mutator *m, RefSlot *root, Ref ref)
{
    assert(gc_is_running(m) && !gc_is_heap_slot(root) && gc_is_current(ref));
    if (m->marking)
        gc_log_overwritten_slow(m, root);
    atomic_store_explicit(&root->bits, ref, memory_order_release);
}

void gc_root_free(Mutator *m, RefSlot *root)
{
    gc_root_set(m, root, REF_NULL);
    recycle(&strong, root);
}

RefSlot *gc_weak_root_new(Mutator *m, Ref ref)
{
    (void)m;
    return add(&weak, ref);
}

void gc_weak_root_free(Mutator *m, RefSlot *root)
{
    gc_clear_weak(m, root);
    recycle(&weak, root);
}

static void visit_slots(RefSlot *slots, size_t count, SlotVisitor visit, void *context)
{
    for (size_t i = 0; i < count; i++) {
        if (gc_load_unhealed(&slots[i]))
            visit(&slots[i], context);
    }
}

static void visit_table(RootTable *table, SlotVisitor visit, void *context)
{
    for (Chunk *chunk = table->chunks; chunk; chunk = chunk->next)
        visit_slots(chunk->slots, CHUNK_SLOTS, visit, context);
}

void roots_visit_strong(SlotVisitor visit, void *context)
{
    visit_slots(references_pending_root(), 1, visit, context);
    visit_table(&strong, visit, context);
}

void roots_visit_weak(SlotVisitor visit, void *context)
{
    visit_table(&weak, visit, context);
}
