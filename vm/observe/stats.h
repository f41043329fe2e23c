/* -Xstats: an engine that counts what the real ones would do, and reports it when the process exits. */
#pragma once

#include "runtime/code.h"
#include "runtime/options.h"
#include "runtime/thread.h"
#include "vm/code/upcalls.h"

/* Opens the report's file. Returns null, or the reason for failing. */
MUST_USE const char *stats_init(void);
/* An EngineRun. */
void stats_run(Thread *t);
