/* The ClassFileLoadHook event. runtime/upcalls.h declares its form for classes that are being loaded. */
#pragma once

#include "runtime/stacks/thread.h"
#include "runtime/upcalls.h"

/* Offers agents the file that is to replace that of a loaded class. Only those that can retransform see a
 * retransformation. The caller frees the bytes of `*result`, which are a copy if no agent changed them. Can
 * throw. */
MUST_USE bool hook_offer_redefinition(Thread *t, const Class *class, Span bytes, bool retransforms,
                                      TransformedFile *result);
