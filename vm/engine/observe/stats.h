/* -Xstats: an engine that counts what the real ones would do, and reports it when the process exits. */
#pragma once

#include "runtime/code.h"
#include "runtime/options.h"
#include "runtime/thread.h"

/* Opens the report's file. Returns null, or the reason for failing. */
MUST_USE const char *stats_init(void);
/* An EngineRun. */
void stats_run(Thread *t);

/* For what no instruction shows. Call these only if `options.stats`. */

/* The calling thread's CPU time. */
int64_t stats_clock_nanos(void);
/* For new code of either level, before it is published, with the time at which work on it began. */
void stats_count_code(const Code *code, int64_t start_nanos);
void stats_count_cache_miss(void);
