/* The grammar of names and descriptors (JVMS 4.2, 4.3), for text that nobody has checked yet. */
#pragma once

#include "runtime/classes/class.h"

#define MAX_ARRAY_DIMENSIONS 255
#define MAX_ARGUMENT_SLOTS 255

/* What a name may hold. */
typedef enum {
    NAMES_UNQUALIFIED, /* Anything but a few separators. */
    NAMES_IDENTIFIERS, /* Before class-file version 49: Java identifiers. */
} NameRule;

/* Modified UTF-8. Before class-file version 48 a character may take more bytes than it needs. */
bool utf8_is_valid(Span text, bool allow_overlong);

/* "p/C", or an array descriptor. */
bool name_is_class(Span name, NameRule rule);
bool name_is_field(Span name, NameRule rule);
bool name_is_method(Span name, NameRule rule);

bool descriptor_is_field(Span descriptor, NameRule rule);
/* The local slots that the parameters take, or -1 if it is not a method descriptor. */
int32_t descriptor_parameter_slots(Span descriptor, NameRule rule);
/* For a valid method descriptor. */
bool descriptor_returns_void(Span descriptor);
