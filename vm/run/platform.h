/* What the engines know of the CPU and the compiler: the callee-saved registers that hold their state. Left
 * to itself, the compiler spills some of that state in every handler. */
#pragma once

/* A sanitizer needs the frame pointer, which is one of them. */
#if defined(__clang__) || defined(__SANITIZE_ADDRESS__) || !(defined(__x86_64__) || defined(__aarch64__))
#define IN_REGISTER(x86_64, aarch64)
#define FILE_REGISTER static _Thread_local
#elif defined(__x86_64__)
#define IN_REGISTER(x86_64, aarch64) __asm__(x86_64)
#define FILE_REGISTER register
#else
#define IN_REGISTER(x86_64, aarch64) __asm__(aarch64)
#define FILE_REGISTER register
#endif

#define PC_REGISTER IN_REGISTER("rbx", "x19")
#define FP_REGISTER IN_REGISTER("r12", "x20")
#define THREAD_REGISTER IN_REGISTER("r13", "x21")
#define HEAP_REGISTER IN_REGISTER("r14", "x22")
#define HANDLERS_REGISTER IN_REGISTER("r15", "x23")
#define ACCUMULATOR_REGISTER IN_REGISTER("rbp", "x24")
/* A call may destroy these three. meson.build names them too, which tells GCC that this is meant. */
#define HELD_REGISTER IN_REGISTER("r11", "x15")
#define FLOAT_REGISTER IN_REGISTER("xmm14", "v30")
#define DOUBLE_REGISTER IN_REGISTER("xmm15", "v31")

/* Tells the CPU that the thread is only waiting for another. */
static inline void cpu_relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Of a function that is neither inlined, cloned nor merged with an equal one. */
#ifdef __clang__
#define OPAQUE_FUNCTION __attribute__((noinline))
#else
#define OPAQUE_FUNCTION __attribute__((noipa))
#endif
