/* What log_syntax.c fills in and log.c writes to. Private to those two. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "runtime/options/log.h"

typedef struct {
    const char *tags;
    bool *enabled;    /* For any output. */
    bool needs_start; /* What it reports is gathered from the start, or not at all. */
} LogKind;

#define LOG_KIND_COUNT 5
extern const LogKind log_kinds[LOG_KIND_COUNT];

/* In the order in which they are printed. */
typedef enum {
    TIME,
    UTC_TIME,
    UPTIME,
    TIME_MILLIS,
    UPTIME_MILLIS,
    TIME_NANOS,
    UPTIME_NANOS,
    HOST_NAME,
    PID,
    TID,
    LEVEL,
    TAGS,
    DECORATOR_COUNT,
} Decorator;

typedef struct {
    char *name; /* As given, without "file=". */
    bool is_file;
    unsigned logs, decorators; /* Sets of bits, by index in `log_kinds` and by Decorator. */
    size_t file_count;         /* Full files that are kept; with 0 the file only grows. */
    size_t file_bytes;         /* When a file is full; with 0, never. */
    char *path;
    FILE *file;
    size_t written_bytes, next_archive;
} Output;

/* Adds it if it is new. Valid until the next call. */
Output *log_output_named(const char *text);
/* Updates the log_ members of `options` from the outputs. */
void log_publish(void);

/* Changes `output` as all but `change.output` say, and appends a line to `remarks` if that names logs which
 * Weft lacks. Returns null, or what is wrong. */
const char *log_apply(Output *output, LogChange change, Buffer *remarks);
/* A line of VM.log's list. */
void log_describe_output(const Output *output, unsigned number, Buffer *text);
