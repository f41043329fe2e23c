/* Entry points that must exist for the JDK's libraries to load, and that throw an error naming themselves. */
#pragma once

#include <stdint.h>

#include "gc/compiler.h"

/* From native state. Returns 0, which reads as null, false or zero whatever the caller expects. */
intptr_t unimplemented_report(const char *name) COLD;

/* The function ignores its arguments, so one definition fits any signature. */
#define EXPORT_UNIMPLEMENTED(name)          \
    EXPORT intptr_t name(void)              \
    {                                       \
        return unimplemented_report(#name); \
    }                                       \
    intptr_t name(void)
