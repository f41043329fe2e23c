/* What the engine knows of the CPU: the callee-saved registers that hold its state. Left to itself, the
 * compiler spills some of that state in every handler. */
#pragma once

/* A sanitizer needs the frame pointer, which is one of them. */
#if defined(__clang__) || defined(__SANITIZE_ADDRESS__)
#define IN_REGISTER(x86_64, aarch64)
#elif defined(__x86_64__)
#define IN_REGISTER(x86_64, aarch64) __asm__(x86_64)
#elif defined(__aarch64__)
#define IN_REGISTER(x86_64, aarch64) __asm__(aarch64)
#else
#define IN_REGISTER(x86_64, aarch64)
#endif

#define PC_REGISTER IN_REGISTER("rbx", "x19")
#define FP_REGISTER IN_REGISTER("r12", "x20")
#define THREAD_REGISTER IN_REGISTER("r13", "x21")
#define HEAP_REGISTER IN_REGISTER("r14", "x22")
#define HANDLERS_REGISTER IN_REGISTER("r15", "x23")
#define ACCUMULATOR_REGISTER IN_REGISTER("rbp", "x24")
