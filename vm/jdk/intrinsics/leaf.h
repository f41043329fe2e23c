/* What leaves share: their declaration, their results, their checks, and work in slices.
 *
 * Other threads may change any array or field under a leaf. So it reads a length, an index or a reference
 * once, checks that value, and stays inside the array whatever the elements turn out to be. An
 * object's constructor may never have run, so any reference field may be null, final or not. */
#pragma once

#include <assert.h>

#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "vm/jdk/intrinsics/intrinsic.h"

/* Opens the definition of a Leaf whose parameters, all Values, have the given names. */
#define LEAF(name, ...) LEAF_PADDED(name, __VA_ARGS__, unused_1, unused_2, unused_3, unused_4, unused_5, )
#define LEAF_PADDED(name, a, b, c, d, e, f, ...)                                              \
    static Value name(LEAF_PARAMETER a, LEAF_PARAMETER b, LEAF_PARAMETER c, LEAF_PARAMETER d, \
                      LEAF_PARAMETER e, LEAF_PARAMETER f)
#define LEAF_PARAMETER __attribute__((unused)) Value

#define ROUTINE(name) static Value name(Thread *t, Value *args)

/* Members of an Intrinsic. */
#define READING(function) OP_reading_leaf_0, function
#define WRITING(function) OP_leaf_0, function
#define RAW_LEAF(function) OP_raw_leaf_0, function
#define RUNNING(function) OP_run_routine_0, .routine = function

#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"

#define DECLINED ((Value){LEAF_DECLINED})
#define DONE ((Value){0})

static inline Value int_result(int32_t value)
{
    return (Value){(uint32_t)value};
}

static inline Value ref_result(Ref value)
{
    return (Value){value};
}

static inline int32_t smaller(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline bool range_fits(int64_t start, int64_t count, int64_t length)
{
    return (start | count) >= 0 && count <= length - start;
}

/* Whether the array exists and has these elements. */
static inline bool array_has(Ref array, int64_t start, int64_t count)
{
    return array && range_fits(start, count, array_length(array));
}

#define ELEMENTS(Type, array) ((Type *)array_data(array))

/* A static reference field of a boot class that is initialised, as the class of a leaf's own method is. */
#define STATIC_REF(class_name, field_name) \
    static_ref(KNOWN_LOADED_CLASS(class_name), KNOWN_OFFSET(class_name, field_name))

static inline Ref static_ref(const Class *class, uint32_t offset)
{
    assert(class);
    return object_get_ref(class->mirror, offset);
}

/* Works through `count` elements of each stream, and returns how many it passed before it chose to stop. */
typedef int32_t (*Step)(void *first, const void *second, int32_t count);

/* A stride of 0 gives every slice the same address: that of a constant, or of a running result. */
typedef struct {
    const void *start;
    size_t stride_bytes;
} Stream;

#define STREAM(pointer) ((Stream){pointer, sizeof *(pointer)})
#define FIXED(pointer) ((Stream){pointer, 0})

/* At a few nanoseconds an element, a slice takes some tens of microseconds. */
#define SLICE_ELEMENTS 16384
#define INTERRUPTED (-1)

/* Whether another thread waits for this one to poll. A long loop asks after each slice. */
bool leaf_must_yield(void);

int32_t leaf_scan_slow(Step step, Stream first, Stream second, int32_t count);

/* Like `step`, on input of any length. Returns INTERRUPTED if it must yield. The
 * leaf then declines, so what it has written so far must be something that the Java body writes again. */
static ALWAYS_INLINE int32_t leaf_scan(Step step, Stream first, Stream second, int32_t count)
{
    if (likely(count <= SLICE_ELEMENTS))
        return step((void *)first.start, second.start, count);
    return leaf_scan_slow(step, first, second, count);
}

/* `result`, unless the scan that passed `passed` elements was interrupted. */
static inline Value scan_result(int32_t passed, Value result)
{
    return unlikely(passed == INTERRUPTED) ? DECLINED : result;
}
