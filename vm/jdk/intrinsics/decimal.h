/* Integers as decimal text. */
#pragma once

#include "vm/jdk/intrinsics/text.h"

/* In characters, the sign included. */
int32_t decimal_size(int64_t value);
/* Writes the number so that it ends just before `end`. The caller has checked that it fits. */
void decimal_write(Text text, int32_t end, int64_t value);
