/* -Xstats: an engine that counts what the real ones would do, and reports it when the process exits. */
#pragma once

#include "runtime/classes/code.h"
#include "runtime/options/options.h"
#include "runtime/stacks/thread.h"
#include "vm/code/upcalls.h"

/* Opens the report's file. Returns null, or the reason for failing. */
MUST_USE const char *stats_init(void);
/* An EngineRun. */
void stats_run(Thread *t);
