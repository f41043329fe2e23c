/* The method area: one reservation that holds every Class, Method and Code, so that objects and instructions
 * name them in 32 bits. It is never executable. Offset 0 names nothing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "gc/compiler.h"

extern uint8_t *method_area_base __attribute__((visibility("hidden")));

MUST_USE bool method_area_init(void);

/* Zeroed and 8-byte aligned; null when the area is full or the system refuses more. From any thread. */
void *method_area_allocate(size_t size_bytes);
void method_area_free(void *block, size_t size_bytes);

/* The same for threaded code, which lies apart so that method_area_code_block can find a block's start from
 * any address inside it. */
void *method_area_allocate_code(size_t size_bytes);
void method_area_free_code(void *block, size_t size_bytes);
void *method_area_code_block(const void *address);

/* Counts memory that a class holds outside the area as in use, or with a negative size as free again. */
void method_area_count_outside(ptrdiff_t size_bytes);

typedef struct {
    size_t used_bytes, peak_used_bytes, committed_bytes, max_bytes;
} MethodAreaUsage;

/* Of the part for threaded code, or else of that for classes and methods. */
MethodAreaUsage method_area_usage(bool of_code);
void method_area_reset_peak(bool of_code);

/* Whether `address` lies among the classes and methods that have ever been handed out. */
bool method_area_holds(const void *address);

static inline void *method_area_at(uint32_t offset)
{
    return method_area_base + offset;
}

static inline uint32_t method_area_offset(const void *address)
{
    return (uint32_t)((const uint8_t *)address - method_area_base);
}
