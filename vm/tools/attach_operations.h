/* What a tool can ask for once it is attached. */
#pragma once

#include "runtime/stacks/thread.h"

#define ATTACH_ARGUMENTS 3

/* An argument that the tool left out is empty. Appends the answer, or returns false with the reason in
 * `text`. Leaves no exception pending. May collect. */
MUST_USE bool attach_perform(Thread *t, const char *operation, const char *const *arguments, Buffer *text);
