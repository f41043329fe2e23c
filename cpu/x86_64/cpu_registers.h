/* Where GCC is to keep the engine's state. Calls preserve the first six. */
#pragma once

#define CPU_PC_REGISTER "rbx"
#define CPU_FP_REGISTER "r12"
#define CPU_THREAD_REGISTER "r13"
#define CPU_HEAP_REGISTER "r14"
#define CPU_HANDLERS_REGISTER "r15"
#define CPU_ACCUMULATOR_REGISTER "rbp"
/* A call may destroy these three. meson.build names them too, which tells GCC that this is meant. */
#define CPU_HELD_REGISTER "r11"
#define CPU_FLOAT_REGISTER "xmm14"
#define CPU_DOUBLE_REGISTER "xmm15"
