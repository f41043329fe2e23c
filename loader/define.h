/* Deriving a class from its class file (JVMS 5.3.5). */
#pragma once

#include "loader/loader.h"

typedef enum {
    ORIGIN_IMAGE,     /* The JDK's own, which is trusted to be sound. */
    ORIGIN_BOOT_PATH, /* Read from a patch or from the appended class path. */
    ORIGIN_PROGRAM,   /* Handed to loader_define. */
} ClassOrigin;

/* As loader_define, but the bytes are not copied: they are `owned`, which the class takes over even if it
 * fails, or with a null `owned` they last for ever. A class that the boot loader has already is returned. */
MUST_USE Class *define_class(Thread *t, const ClassDefinition *definition, ClassOrigin origin,
                             uint8_t *owned);
