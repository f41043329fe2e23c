/* Small objects that never move. They are packed into regions of their own and are born old, so only a major
 * frees them, and the gaps that it finds are filled again. */
#pragma once

#include "gc/memory/heap.h"

/* Returns a zeroed object with its header written, or null. */
Ref pinned_allocate_locked(uint32_t class_id, size_t size_bytes, uint32_t length);

/* Before a major's mark start. Objects allocated from now on are left unmarked, so that they are traced. */
void pinned_clear_marks(void);
/* In the stop at mark start. Objects allocated from now on are marked. */
void pinned_resume_marking_locked(void);
/* Appends the regions to `list`. */
void pinned_list_regions(RefList *list);
/* After a major's marking. */
void pinned_sweep(void);
