/* What the engines and packs need of the compiler beyond C. */
#pragma once

#include "cpu_registers.h"

/* State that a whole file keeps in a register. Left to itself, the compiler spills some in every handler.
 * Clang has no such variables, and a sanitizer needs the frame pointer, which is one of them. */
#if defined(__clang__) || defined(__SANITIZE_ADDRESS__)
#define FILE_REGISTER(declaration, name) static _Thread_local declaration
#else
#define FILE_REGISTER(declaration, name) register declaration __asm__(CPU_##name##_REGISTER)
#endif

/* So with Clang the `tail` engine and packs pass all of their state as arguments, in a convention that has
 * registers enough for that. Versions before 19 lack it, and serve only to lint and fuzz. */
#if defined(__clang__) && __has_attribute(preserve_none)
#define STATE_IS_PASSED 1
#define STATE_CONVENTION __attribute__((preserve_none))
#else
#define STATE_IS_PASSED 0
#define STATE_CONVENTION
#endif

/* An opaque function is neither inlined, cloned nor merged with an equal one. */
#ifdef __clang__
#define OPAQUE_FUNCTION __attribute__((noinline))
#define TAIL_CALL __attribute__((musttail)) return
#else
#define OPAQUE_FUNCTION __attribute__((noipa))
#define TAIL_CALL return
#endif
