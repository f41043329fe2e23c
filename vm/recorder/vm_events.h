/* The events that the recorder reads from the VM: collections, load, and descriptions. One thread at a time
 * calls these, with a chunk open. It need not be attached. */
#pragma once

#include "vm/recorder/settings.h"

/* When the first recording starts. */
void vm_events_begin(void);
/* Adds the collections since the last call, and the periodic events that are due. Returns how soon it is to
 * be called again, in nanoseconds. */
int64_t vm_events_gather(const Settings *settings);
/* Adds what each chunk has once. */
void vm_events_describe(const Settings *settings);
