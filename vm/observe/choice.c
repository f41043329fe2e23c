#include "vm/observe/stats.h"
#include "vm/observe/trace.h"
#include "vm/run/run.h"

const char *observe_init(void)
{
    if (options.stats && options.trace)
        return "-Xstats and -Xtrace cannot be used together";
    engine_run = options.stats ? stats_run : trace_run;
    engine_run(NULL);
    return options.stats ? stats_init() : trace_init();
}
