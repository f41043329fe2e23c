/* java.lang.String objects. Those made here are Latin-1 whenever they fit, as the class library requires. */
#pragma once

#include "runtime/objects/object.h"

/* From modified UTF-8; standard four-byte sequences are accepted too. The text lies outside the heap. */
MUST_USE Ref string_from_utf8(Thread *t, const char *text);
MUST_USE Ref string_from_utf8_length(Thread *t, const char *text, size_t length);
MUST_USE Ref string_from_utf16(Thread *t, const uint16_t *chars, int32_t length);
/* A String[]. */
MUST_USE Ref string_array_new(Thread *t, const char *const *texts, int32_t count);

/* A blank string (see string_layout.h) is returned as it is. */
MUST_USE Ref string_intern(Thread *t, Ref string);
MUST_USE Ref string_intern_utf8(Thread *t, const char *text, size_t length);

/* The rest take a string that is not null, and do not collect. A blank one counts as empty. */
int32_t string_length(Ref string);
void string_get_chars(Ref string, int32_t start, int32_t count, uint16_t *chars);
/* Writes a range as modified UTF-8, without a NUL, unless `text` is null. Returns its length in bytes. */
size_t string_get_utf8(Ref string, int32_t start, int32_t count, char *text);
/* NUL-terminated modified UTF-8, which the caller frees. */
char *string_to_utf8(Ref string);
