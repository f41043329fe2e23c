/* The file through which jps and jcmd find a VM, and from which jstat reads its counters:
 * /tmp/hsperfdata_USER/PID. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Tools look for a VM's files here whatever java.io.tmpdir says. */
#define TOOLS_FOLDER "/tmp"

/* The numbers of these two are the format's. */
typedef enum {
    PERF_PLAIN = 1,
    PERF_BYTES,
    PERF_TICKS, /* Nanoseconds. */
    PERF_EVENTS,
    PERF_TEXT,
    PERF_HERTZ,
} PerfUnits;

typedef enum {
    PERF_CONSTANT = 1,
    PERF_GROWING,
    PERF_VARYING,
} PerfChange;

typedef struct PerfWriter PerfWriter;
/* Writes some counters: each time the same ones, in the same order. */
typedef void PerfSource(PerfWriter *writer);

void perf_write_number(PerfWriter *writer, const char *name, PerfUnits units, PerfChange change,
                       uint64_t value);
void perf_write_text(PerfWriter *writer, const char *name, PerfChange change, const char *text);

/* Writes this process's file, and removes those of the user's VMs that died. A VM runs as well without one,
 * so a failure is silent. */
void perf_file_publish(PerfSource *changing, PerfSource *constant);
/* From one thread, which may have to wait for the disk. Does nothing if there is no file. */
void perf_file_update(PerfSource *changing);
void perf_file_withdraw(void);

/* Maps the file of any VM, read-only. Null, with errno set, if there is none that can be read. */
void *perf_file_map(pid_t pid, size_t *size_bytes);
