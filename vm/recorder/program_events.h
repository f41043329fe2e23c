/* The events that the program's threads record of themselves: samples of CPU time and of allocation, waits,
 * starts and ends. One thread at a time calls these two. */
#pragma once

#include "vm/recorder/settings.h"

/* Starts and stops the listeners to suit. Appends a remark if something cannot be had. */
void program_events_configure(const Settings *wanted, Buffer *report);
/* Every so often: spaces the allocation samples for the program's present pace. */
void program_events_adjust(void);
