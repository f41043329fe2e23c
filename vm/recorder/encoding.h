/* The bytes of version 2 of the flight recorder's format, with compressed integers. */
#pragma once

#include "runtime/base/util.h"
#include "vm/recorder/types.h"

/* Seven bits to a byte, lowest first. */
void jfr_put_number(Buffer *out, uint64_t number);
void jfr_put_text(Buffer *out, const char *text);
/* Big-endian, in `size_bytes`. */
void jfr_put_fixed(Buffer *out, uint64_t number, unsigned size_bytes);
/* `count` is the number of values, which must be what the type's fields take. */
void jfr_put_fields(Buffer *out, JfrType type, const JfrValue *values, size_t count);

/* A record starts with its size, which counts itself, and its type's id. The first returns what the second
 * takes. */
size_t jfr_begin_record(Buffer *out, JfrType id);
void jfr_end_record(Buffer *out, size_t start);

/* The record that describes all types to a reader. By one thread at a time. */
void jfr_put_metadata(Buffer *out, int64_t ticks);
