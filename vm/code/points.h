/* Where each bytecode begins in first-level code, for a debugger. A load or a constant has no instruction of
 * its own, so several may begin at one offset. No jump arrives between a point and its instruction. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define NO_OFFSET UINT32_MAX

typedef struct {
    uint32_t offset;
    uint16_t bci;
} Point;

typedef struct Points {
    uint32_t entry_offset;     /* Where the method has been entered, and has its lock. */
    uint32_t intrinsic_offset; /* Of the instruction that stands for the bytecode at Code.fallback_offset. */
    uint32_t unlock_offset;    /* Of a synchronized method's own handler, which ends the code. */
    /* An exception may be thrown at any point: the instruction there has a link, if a handler covers it. */
    bool are_linked;
    /* These two change with the world stopped. */
    uint32_t awaited_frames; /* Whose end an agent wants to hear of. */
    bool is_armed;           /* Some of its cells hold `watch`. */
    uint32_t count;
    Point items[]; /* By offset. */
} Points;

/* The first at that offset or beyond. */
static inline const Point *points_from(const Points *points, uint32_t offset)
{
    uint32_t low = 0;
    for (uint32_t high = points->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (points->items[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return points->items + low;
}
