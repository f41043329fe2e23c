/* Copying primitive elements that other threads may be reading or writing. The C library's memmove may move
 * an element in pieces, so that a reader sees a value that nobody wrote (JLS 17.6, 17.7). */
#pragma once

#include <stdint.h>
#include <string.h>

/* elements_move, where the addresses and the size are known to be even. */
void elements_move_even(void *target, const void *source, size_t size_bytes);

/* Like memmove, but every element of 2, 4 or 8 bytes is read whole and written whole, provided that both
 * addresses and the size are multiples of its size. */
static inline void elements_move(void *to, const void *from, size_t size_bytes)
{
    if (((uintptr_t)to | (uintptr_t)from | size_bytes) & 1)
        memmove(to, from, size_bytes);
    else
        elements_move_even(to, from, size_bytes);
}

/* Like memset, with the same promise. It is slower than memset on large blocks. */
void elements_fill(void *to, uint8_t byte, size_t size_bytes);
