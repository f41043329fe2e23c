#include "tests/unit/loader/verify/bare_vm.h"

#include "gc/gc.h"
#include "loader/load/boot_classes.h"
#include "runtime/objects/release.h"
#include "runtime/options/options.h"
#include "runtime/stacks/thread.h"
#include "runtime/threads/life_cycle.h"
#include "vm/run/engine.h"

static void require(const char *problem)
{
    if (problem)
        fatal("%s", problem);
}

Thread *bare_vm_start(const char *java_home)
{
    require(options_parse(&(OptionWords){(char *[]){"-Xmx64m"}, 1}, false));
    options_set_java_home(java_home, release.number);
    threads_init(NULL);
    require(method_area_init() ? NULL : "no method area");
    require(gc_init(&(GcConfig){.min_bytes = options.min_heap_bytes,
                                .max_bytes = options.max_heap_bytes,
                                .layout_base = method_area_base,
                                .processors = 1}));
    require(engine_init());
    Thread *t = thread_attach(0);
    require(t ? loader_init(t) : "no thread");
    return t;
}
