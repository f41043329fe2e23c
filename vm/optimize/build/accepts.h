#pragma once

#include "runtime/classes/code.h"

/* Whether first-level code may be optimised or inlined at all. */
bool optimizer_accepts(const Code *code);
