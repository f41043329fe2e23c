/* For an engine that is one function, whose handlers are labels. That function dispatches, and then includes
 * labels.inc. It is first called with a null `t`, and then only prepares itself. */
#pragma once

#include "vm/run/dispatch/changing_state.h"
#include "vm/run/dispatch/handler.h"

#ifndef HANDLER
#define HANDLER(number) handler_##number:
#endif

/* A table of these needs no relocation, as one of addresses would. */
#define LABEL_OFFSET(number) &&handler_##number - &&handler_0,

#define GO_SLOW(name) goto slow_##name
#define GO_POLL() goto poll
#define LEAVE() goto leave

/* Offers `handle_NAME` as -Xdispatch:NAME. */
#define LABEL_ENGINE(name, description)                 \
    static void run_##name(Thread *thread)              \
    {                                                   \
        if (thread)                                     \
            WITH_STATE(thread, 0, handle_##name());     \
        else                                            \
            WITH_FIXED_STATE(NULL, 0, handle_##name()); \
    }                                                   \
    ENGINE(name, description)
