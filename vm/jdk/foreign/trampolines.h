/* The C functions that stand for Java code. There is a fixed number, all built ahead of time. */
#pragma once

#include "vm/jdk/foreign/convention.h"

/* Those for RESULT_MIXED come first, and then the same number for each other kind. */
#define MIXED_TRAMPOLINES 4096
#define PAIR_TRAMPOLINES 256
#define TRAMPOLINE_COUNT (MIXED_TRAMPOLINES + 2 * PAIR_TRAMPOLINES)

uintptr_t trampoline_address(uint32_t number);

/* What each of them calls, in upcall.c. `places` ends before PLACE_STACK. */
Result upcall_run(uint32_t number, Value *places, const Value *stack);
