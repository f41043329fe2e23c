/* For the files whose loops run over lanes. Include this first. */
#pragma once

/* The loops are to be vectorised. None may become a call of memcpy, which could tear an element. */
#ifndef __clang__
#pragma GCC optimize("vect-cost-model=dynamic", "no-tree-loop-distribute-patterns", "unswitch-loops")
#define INDEPENDENT_LANES _Pragma("GCC ivdep")
#else
#define INDEPENDENT_LANES
#endif

#include "cpu_features.h"
#include "vm/code/pure.h"
#include "vm/vector/strip.h"

#define FOR_EACH_LANE(lane, count) INDEPENDENT_LANES for (size_t lane = 0; (lane) < (count); (lane)++)

/* Defines a function of a strip and a step from the inline NAME_lanes, compiled with and without
 * CPU_VECTORS_32. */
#define DEFINE_FOR_EACH_CPU(Result, name)                                                          \
    static CPU_VECTORS_32 Result name##_widest(Strip *strip, const VectorStep *step)               \
    {                                                                                              \
        return name##_lanes(strip, step);                                                          \
    }                                                                                              \
    static NOINLINE Result name##_plain(Strip *strip, const VectorStep *step)                      \
    {                                                                                              \
        return name##_lanes(strip, step);                                                          \
    }                                                                                              \
    Result name(Strip *strip, const VectorStep *step)                                              \
    {                                                                                              \
        return strip->has_widest_vectors ? name##_widest(strip, step) : name##_plain(strip, step); \
    }
