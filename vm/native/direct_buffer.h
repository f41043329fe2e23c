/* Direct byte buffers over memory that C owns. */
#pragma once

#include "runtime/stacks/thread.h"

MUST_USE Ref direct_buffer_new(Thread *t, void *address, int64_t capacity);
