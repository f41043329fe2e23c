/* HotSpot's options that have no row in Weft's own table. Most only tune its compilers, collectors or class
 * archive. Start scripts and build tools pass them, and no program can tell that they did nothing. */
#pragma once

#include <stdbool.h>

typedef enum {
    HOTSPOT_UNKNOWN,
    HOTSPOT_HARMLESS,    /* It only tunes, or asks for what Weft does anyway. */
    HOTSPOT_UNSUPPORTED, /* It promises something that Weft does not do. */
    HOTSPOT_NEEDS_SIGN,  /* These three are tuning flags in the wrong form. */
    HOTSPOT_NEEDS_NUMBER,
    HOTSPOT_NEEDS_TEXT,
} HotSpotFlag;

/* `option` is whole, such as "-XX:+UseG1GC", "-XX:NewRatio=2" or "-Xshare:auto". */
HotSpotFlag hotspot_flag_classify(const char *option);

/* For lists of HotSpot's names, in which a space follows every word. */
bool hotspot_list_has(const char *list, const char *word);
