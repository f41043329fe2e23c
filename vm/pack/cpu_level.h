/* Which of the levels of x86-64 this CPU has, as far as a pack's code can tell them apart. */
#pragma once

static inline int cpu_level(void)
{
    bool third = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                 __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
    return third ? 3 : 2;
}
