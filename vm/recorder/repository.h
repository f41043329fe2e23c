/* The sealed chunks that some recording still wants. They are numbered as they come, and only the oldest are
 * ever dropped. Each starts in memory and may move to a file in a private folder. One thread at a time calls
 * these. */
#pragma once

#include <stdbool.h>

#include "runtime/base/util.h"

/* Takes over the bytes. */
void repository_add(Buffer chunk);
/* The number that the next chunk will have. */
uint64_t repository_next_number(void);
/* The first number from `first` on at which the chunks keep within these limits. 0 is no limit. The newest
 * chunk is never left out for its size. */
uint64_t repository_first_within(uint64_t first, size_t max_bytes, int64_t max_age_nanos);
/* The folder goes with the last chunk. */
void repository_drop_before(uint64_t number);

/* These two return false after appending what went wrong. */

/* Moves the chunks that are in memory to the disk. */
MUST_USE bool repository_store(Buffer *report);
/* Writes the chunks from `first` on to a file that is its owner's alone. A plain file of that name is
 * replaced only by a whole one. */
MUST_USE bool repository_copy(uint64_t first, const char *path, size_t *size_bytes, Buffer *report);
