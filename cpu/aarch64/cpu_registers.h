/* Where GCC is to keep the engine's state. Calls preserve the first six. */
#pragma once

#define CPU_PC_REGISTER "x19"
#define CPU_FP_REGISTER "x20"
#define CPU_THREAD_REGISTER "x21"
#define CPU_HEAP_REGISTER "x22"
#define CPU_HANDLERS_REGISTER "x23"
#define CPU_ACCUMULATOR_REGISTER "x24"
/* A call may destroy these three. meson.build names them too, which tells GCC that this is meant. */
#define CPU_HELD_REGISTER "x15"
#define CPU_FLOAT_REGISTER "v30"
#define CPU_DOUBLE_REGISTER "v31"
