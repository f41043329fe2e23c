#include "vm/run/engine_choice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/options/options.h"
#include "vm/code/upcalls.h"
#include "vm/run/run.h"

EngineRun *engine_run;

/* The bounds of what ENGINE lists, in the order of the build's `engines` option. */
extern const Engine *const __start_engines[] __attribute__((visibility("hidden")));
extern const Engine *const __stop_engines[] __attribute__((visibility("hidden")));

static const Engine *engine_named(const char *name)
{
    for (const Engine *const *each = __start_engines; each < __stop_engines; each++)
        if (strcmp((*each)->name, name) == 0)
            return *each;
    return NULL;
}

static _Noreturn void list_engines(void)
{
    for (const Engine *const *each = __start_engines; each < __stop_engines; each++)
        printf("%-12s%s\n", (*each)->name, (*each)->description);
    exit(EXIT_SUCCESS);
}

const char *engine_choose(void)
{
    if (options.dispatch && strcmp(options.dispatch, "help") == 0)
        list_engines();
    const Engine *engine = options.dispatch ? engine_named(options.dispatch) : __start_engines[0];
    if (!engine)
        return xasprintf("Unknown engine '%s' in -Xdispatch; -Xdispatch:help lists those of this build",
                         options.dispatch);
    if (options.stats || options.trace)
        return observe_init();
    engine_run = engine->run;
    engine_run(NULL);
    return NULL;
}
