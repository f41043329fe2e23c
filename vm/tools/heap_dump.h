/* Heap dumps, for whoever asks. */
#pragma once

#include "runtime/stacks/thread.h"

typedef struct {
    const char *path;
    bool collect_first;
    unsigned gzip_level; /* 0 for none. */
} HeapDumpRequest;

/* Appends a line that says how it went. Returns 0, or the errno for which no file is left. May collect. */
int heap_dump(Thread *t, HeapDumpRequest request, Buffer *report);

/* `pattern` with the process's id for each %p. The caller frees it. */
char *heap_dump_expand_path(const char *pattern);
