/* Tracing. Every slot that a marker passes is healed, and its card is set if a later minor must see it. */
#pragma once

#include "gc/collect/work.h"

/* Logs a task for each granule of `extent`, an old region or large object, that has a card in `states`. */
void mark_log_cards(Packet **log, Extent extent, TaskKind kind, uint8_t states);

/* Works, on a collector thread, until no task is queued and no marker is busy. */
void mark_drain(void);
/* Works until `deadline_nanos` at the latest. Returns false if there was nothing to do. */
bool mark_assist(uint64_t deadline_nanos);

/* Traces from `ref` into the second bitmap, stopping at what is strongly marked. */
void mark_finalizable(Ref ref);
/* Moves the second bitmap into the first, once no mutator can tell the difference. */
void mark_merge_finalizable(void);
