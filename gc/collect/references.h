/* Soft, weak, final and phantom references, and the list that hands them to the host. */
#pragma once

#include "gc/memory/heap.h"

/* Before marking: fixes which soft references this cycle keeps. */
void references_begin(CycleKind kind, size_t live_bytes);
/* Whether the reference object at `object` keeps its referent alive in this cycle. */
bool references_holds_strongly(void *object);
/* While no marker is busy: traces from the finalizable objects discovered since the last call. */
void references_trace_finalizable(void);
/* After mark end: clears the referents that died. */
void references_clear(void);
/* Once every survivor is in the first bitmap: makes the cleared and finalizable references pending. */
void references_publish(void);

/* The head of the pending list, which is a strong root. */
RefSlot *references_pending_root(void);
