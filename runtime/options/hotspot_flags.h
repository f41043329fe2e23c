/* HotSpot's options that have no row in Weft's own table. Most only tune its compilers, collectors or class
 * archive. Start scripts and build tools pass them, and no program can tell that they did nothing. */
#pragma once

#include <stdbool.h>

typedef enum {
    HOTSPOT_UNKNOWN,
    HOTSPOT_HARMLESS, /* It only tunes, or asks for what Weft does anyway. */
    HOTSPOT_IGNORED,  /* The program runs the same without it, but someone would notice: a diagnostic, say. */
    HOTSPOT_ARCHIVE_JOB, /* It asks for work on a class archive in place of running the program. */
    HOTSPOT_UNSUPPORTED, /* It changes what a program means, in a way that Weft does not. */
    HOTSPOT_NEEDS_SIGN,  /* These three are flags in the wrong form. */
    HOTSPOT_NEEDS_NUMBER,
    HOTSPOT_NEEDS_TEXT,
} HotSpotFlag;

/* `option` is whole, such as "-XX:+UseG1GC", "-XX:NewRatio=2" or "-Xshare:auto". */
HotSpotFlag hotspot_flag_classify(const char *option);

/* For lists of HotSpot's names, in which a space follows every word. */
bool hotspot_list_has(const char *list, const char *word);
