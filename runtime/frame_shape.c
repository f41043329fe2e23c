#include "runtime/frame_shape.h"

#include <pthread.h>
#include <stdlib.h>

#include "runtime/live_slots.h"

#define FIRST_TABLE_SIZE 256

/* Hashed by pc with linear probing, and never more than half full. */
typedef struct Table {
    uint32_t mask, count;
    struct Table *replaced; /* Other threads may still be reading it. */
    FrameShape *_Atomic shapes[];
} Table;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Table *_Atomic table;

/* The entry that holds the shape, or the empty one where it belongs. */
static inline FrameShape *_Atomic *probe(Table *in, uint32_t pc, FrameShape **found)
{
    for (uint32_t i = (uint32_t)(pc * 0x9e3779b97f4a7c15U >> 32);; i++) {
        FrameShape *_Atomic *entry = &in->shapes[i & in->mask];
        *found = atomic_load_explicit(entry, memory_order_acquire);
        if (!*found || (*found)->pc == pc)
            return entry;
    }
}

static Table *grow_locked(Table *old)
{
    uint32_t size = old ? 2 * (old->mask + 1) : FIRST_TABLE_SIZE;
    Table *grown = xcalloc(1, sizeof *grown + size * sizeof grown->shapes[0]);
    *grown = (Table){size - 1, old ? old->count : 0, old};
    for (uint32_t i = 0; old && i <= old->mask; i++) {
        FrameShape *shape = old->shapes[i], *absent;
        if (shape)
            *probe(grown, shape->pc, &absent) = shape;
    }
    table = grown;
    return grown;
}

/* The values that are live at the instruction's start include all that are live after it, but for its result.
 */
static void list_slots(FrameShape *shape, Code *code, const uint8_t *pc)
{
    const Liveness *liveness = engine_liveness(code);
    const SiteLiveness *site = &liveness->sites[code_site_at(code, pc) - code->sites];
    for (LiveWalk live = live_slots(liveness, site->before); live_walk_next(&live);)
        if (!live.is_ref)
            shape->slots[shape->value_count++] = (uint16_t)live.slot;
    for (LiveWalk live = live_slots(liveness, site->across); live_walk_next(&live);)
        if (live.is_ref)
            shape->slots[shape->value_count + shape->ref_count++] = (uint16_t)live.slot;
}

static FrameShape *shape_new(const uint8_t *pc)
{
    Code *code = code_at(pc);
    FrameShape *shape = xmalloc(sizeof *shape + code->frame_slots * sizeof shape->slots[0]);
    *shape = (FrameShape){method_area_offset(pc), code->frame_slots, .method = code->method};
    if (code->method)
        list_slots(shape, code, pc);
    if (code->owner)
        shape->pinned[shape->pinned_count++] = code->owner;
    if (code->constants)
        shape->pinned[shape->pinned_count++] = code->constants;
    return xrealloc(shape, sizeof *shape + (shape->value_count + shape->ref_count) * sizeof shape->slots[0]);
}

static COLD NOINLINE const FrameShape *add_shape(const uint8_t *pc)
{
    pthread_mutex_lock(&lock);
    Table *in = table;
    if (!in || in->count > in->mask / 2)
        in = grow_locked(in);
    FrameShape *shape;
    FrameShape *_Atomic *entry = probe(in, method_area_offset(pc), &shape);
    if (!shape) {
        *entry = shape = shape_new(pc);
        in->count++;
    }
    pthread_mutex_unlock(&lock);
    return shape;
}

const FrameShape *frame_shape_at(const uint8_t *pc)
{
    Table *in = atomic_load_explicit(&table, memory_order_acquire);
    FrameShape *shape = NULL;
    if (likely(in))
        probe(in, method_area_offset(pc), &shape);
    return likely(shape) ? shape : add_shape(pc);
}

void frame_shapes_forget(void (*visit)(const Code *code))
{
    Table *newest = atomic_exchange(&table, NULL);
    for (uint32_t i = 0; newest && i <= newest->mask; i++) {
        FrameShape *shape = newest->shapes[i];
        if (shape)
            visit(code_at(method_area_at(shape->pc)));
        free(shape);
    }
    for (Table *replaced; newest; newest = replaced) {
        replaced = newest->replaced;
        free(newest);
    }
}
