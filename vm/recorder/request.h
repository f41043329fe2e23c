/* The arguments of -XX:StartFlightRecording and of jcmd's JFR commands, which are words of the form
 * NAME=VALUE. */
#pragma once

#include "vm/recorder/settings.h"

typedef struct {
    char *name, *path;                                  /* Null if not given. */
    int64_t delay_nanos, duration_nanos, max_age_nanos; /* 0 if not given. */
    size_t max_bytes;                                   /* Likewise. */
    bool has_max_bytes, to_disk, dump_on_exit, verbose;
    Settings settings;
} Request;

#define START_ARGUMENTS "delay disk dumponexit duration filename maxage maxsize name settings "
#define DUMP_ARGUMENTS "filename maxage maxsize name "
#define STOP_ARGUMENTS "filename name "
#define CHECK_ARGUMENTS "name verbose "

/* `words` ends with a null one, and `allowed` is one of those lists. Returns false after appending what is
 * wrong, and may append remarks. Either way the request is to be freed. */
MUST_USE bool request_parse(Request *request, const char *const *words, const char *allowed, Buffer *report);
void request_free(Request *request);
#define AUTO_FREE_REQUEST __attribute__((cleanup(request_free)))
