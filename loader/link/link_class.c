#include "loader/link/link_class.h"

#include <assert.h>

#include "loader/link/constraint_checks.h"
#include "loader/registry/records.h"
#include "loader/verify/verification.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/trace_log.h"
#include "runtime/options/options.h"
#include "runtime/upcalls.h"

/* The hierarchies in the image are shallow, and it may be StackOverflowError that is being prepared. */
bool class_check_depth(Thread *t, const Class *class)
{
    return !class->life->file || thread_check_native_stack(t);
}

/* Takes no lock: threads that link one class at once all come to the same end, and so does a later attempt
 * after a failure. Preparation needs nothing here, since the mirror's statics are born zero. */
bool class_link(Thread *t, Class *class)
{
    /* Pairs with the exchange below, and with the stores of later states in initialize.c. */
    if (atomic_load_explicit(&class->state, memory_order_acquire) != CLASS_LOADED)
        return true;
    if (!class_check_depth(t, class) || (class->super && !class_link(t, class->super)))
        return false;
    for (uint32_t i = 0; i < class->interface_count; i++)
        if (!class_link(t, class->interfaces[i]))
            return false;
    assert(!class->super || class->super->state != CLASS_LOADED);
    if (class->life->verifiable && !verify_class(t, class))
        return false;
    if (!constraints_check_overrides(t, class) || !engine_class_linked(t, class))
        return false;
    uint8_t loaded = CLASS_LOADED;
    if (!atomic_compare_exchange_strong(&class->state, &loaded, CLASS_LINKED))
        return true;
    if (options.trace)
        trace_class("link", class, "");
    agents_class_linked(t, class);
    return true;
}
