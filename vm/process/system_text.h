/* Strings as the operating system spells them, which is not modified UTF-8. */
#pragma once

#include "runtime/stacks/thread.h"

/* In the encoding of file names. The caller frees it. Throws NullPointerException for null. */
MUST_USE char *system_text_of(Thread *t, Ref string);
MUST_USE Ref system_text_to_string(Thread *t, const char *text);
