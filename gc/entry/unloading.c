#include "gc/unloading.h"

#include "gc/collect/collector.h"
#include "gc/collect/world.h"

#include <assert.h>

static_assert(GC_OLD_PINNED_BYTES <= SMALL_LIMIT_BYTES, "a large object is born young");

void gc_request_major(void)
{
    heap_lock();
    collector_request_locked(CYCLE_MAJOR, GC_CAUSE_HOST);
    heap_unlock();
}

GcFate gc_fate(Ref ref)
{
    return heap_is_strongly_live(ref) ? GC_FATE_LIVE : heap_survives(ref) ? GC_FATE_LINGERING : GC_FATE_DEAD;
}

void gc_pause_for_unloading(void (*action)(void *context), void *context)
{
    collector_announce_pause(true);
    uint64_t start_nanos = gc_nanos();
    world_inspect(action, context);
    collector_note_pause("Pause Unload", start_nanos, gc_nanos() - start_nanos);
    collector_announce_pause(false);
}
