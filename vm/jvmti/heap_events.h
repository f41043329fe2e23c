/* The events of the heap: the collector's pauses, the death of tagged objects, and sampled allocation. */
#pragma once

#include "vm/jvmti/environment.h"

/* After an environment has enabled or disabled an event, for one thread or for all. From any thread. */
void heap_events_note_change(jvmtiEvent event, bool for_one_thread);
/* Before an environment tags objects. May collect, and throws nothing. */
void heap_events_expect_tags(Thread *t, const Environment *environment);
/* Sends ObjectFree for all that have been found dead so far. May collect. */
void heap_events_flush(Thread *t);
