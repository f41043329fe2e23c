/* Sorting ints and longs. Java partitions a long array and calls itself for the parts, which end up here. */
#include "runtime/base/elements.h"
#include "vm/jdk/intrinsics/leaf.h"

#define MAX_SORTED 2048

/* A merge sort, whose time is bounded whatever the input and whose comparisons need no branches. */
#define SORT(name, Type)                                                                                  \
    static void merge_##name(Type *to, const Type *from, int32_t middle, int32_t end)                     \
    {                                                                                                     \
        int32_t left = 0, right = middle;                                                                 \
        if (middle < end && from[middle] < from[middle - 1])                                              \
            while (left < middle && right < end) {                                                        \
                Type a = from[left], b = from[right];                                                     \
                *to++ = b < a ? b : a;                                                                    \
                right += b < a;                                                                           \
                left += b >= a;                                                                           \
            }                                                                                             \
        while (left < middle)                                                                             \
            *to++ = from[left++];                                                                         \
        while (right < end)                                                                               \
            *to++ = from[right++];                                                                        \
    }                                                                                                     \
    LEAF(sort_##name, sorter, array, depth, start, end)                                                   \
    {                                                                                                     \
        if (!array_has(array.ref, start.i, (int64_t)end.i - start.i) || end.i - start.i > MAX_SORTED)     \
            return DECLINED;                                                                              \
        int32_t count = end.i - start.i;                                                                  \
        Type spare[MAX_SORTED], *elements = ELEMENTS(Type, array.ref) + start.i, *from = elements;        \
        int32_t ordered = 1;                                                                              \
        while (ordered < count && elements[ordered - 1] <= elements[ordered])                             \
            ordered++;                                                                                    \
        if (ordered >= count)                                                                             \
            return DONE;                                                                                  \
        for (int32_t run = 1; run < count; run *= 2) {                                                    \
            Type *to = from == spare ? elements : spare;                                                  \
            for (int32_t at = 0; at < count; at += 2 * run)                                               \
                merge_##name(to + at, from + at, smaller(run, count - at), smaller(2 * run, count - at)); \
            from = to;                                                                                    \
        }                                                                                                 \
        if (from == spare)                                                                                \
            elements_move(elements, spare, sizeof(Type) * (size_t)count);                                 \
        return DONE;                                                                                      \
    }

SORT(ints, int32_t)
SORT(longs, int64_t)

static const Intrinsic quicksort[] = {
    {"sort", "(Ljava/util/DualPivotQuicksort$Sorter;[IIII)V", WRITING(sort_ints)},
    {"sort", "(Ljava/util/DualPivotQuicksort$Sorter;[JIII)V", WRITING(sort_longs)},
    {0},
};

const IntrinsicClass sort_intrinsics[] = {{"java/util/DualPivotQuicksort", quicksort}, {0}};
