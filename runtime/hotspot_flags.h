/* HotSpot's options that only tune its compilers, collectors or class archive. Start scripts and build tools
 * pass them, and no program can tell that they did nothing. */
#pragma once

#include <stdbool.h>

/* `option` is whole, such as "-XX:+UseG1GC", "-XX:NewRatio=2" or "-Xshare:auto". */
bool hotspot_flag_only_tunes(const char *option);
