/* Which events a recording wants, and how many. */
#pragma once

#include "runtime/base/util.h"
#include "vm/recorder/types.h"

#define FOREVER INT64_MAX

typedef struct {
    bool enabled, with_stack;
    int64_t threshold_nanos; /* A shorter wait is left out. */
    int64_t period_nanos;    /* Of a sample, or of an event that describes a state: 0 is once in a chunk. */
    int64_t per_second;      /* Of allocation samples. */
} EventSettings;

typedef struct {
    EventSettings events[JFR_TYPE_END];
} Settings;

/* `name` is "default", "profile", "none", or the path of a .jfc file. Adds what that asks for. These two
 * return false after appending what is wrong. */
MUST_USE bool settings_load(Settings *settings, const char *name, Buffer *report);
/* `name` is as in "jdk.ThreadPark#threshold". What Weft lacks only gets a remark. */
MUST_USE bool settings_change(Settings *settings, const char *name, const char *value, Buffer *report);
/* Makes `settings` want all that `other` does. */
void settings_merge(Settings *settings, const Settings *other);

/* Reads "20 ms", "5m", "infinity" and the like. */
MUST_USE bool settings_parse_time(const char *text, int64_t *nanos);
/* The reverse, in the largest unit that is exact. The caller frees it. */
char *settings_time_text(int64_t nanos);
