/* An object's size and reference slots, read from its header and its class's GcLayout. */
#pragma once

#include "gc/memory/heap.h"

static inline const GcLayout *layout_of_class(uint32_t class_id)
{
    return (const GcLayout *)(gc_heap.config.layout_base + class_id);
}

static inline const GcLayout *layout_of(const void *object)
{
    return layout_of_class(((const ObjectHeader *)object)->class_id);
}

static inline bool layout_is_array(const GcLayout *layout)
{
    return layout->kind == GC_PRIMITIVE_ARRAY || layout->kind == GC_REF_ARRAY;
}

static inline bool layout_has_referent(const GcLayout *layout)
{
    return layout->kind >= GC_SOFT_REFERENCE;
}

static inline uint32_t layout_array_length(const void *object)
{
    return ((const ArrayHeader *)object)->length;
}

static inline uint32_t layout_words(const GcLayout *layout, const void *object)
{
    size_t size_bytes = layout->size_bytes;
    if (layout->kind == GC_PRIMITIVE_ARRAY)
        size_bytes += (size_t)layout_array_length(object) << layout->element_shift;
    else if (layout->kind == GC_REF_ARRAY)
        size_bytes += layout_array_length(object) * sizeof(RefSlot);
    else if (layout->kind == GC_EXTENDED)
        size_bytes = ((const ExtendedHeader *)object)->size_bytes;
    return (uint32_t)((size_bytes + WORD_BYTES - 1) / WORD_BYTES);
}

static inline uint32_t layout_words_at(Ref ref)
{
    const void *object = gc_address(ref);
    return layout_words(layout_of(object), object);
}

static inline RefSlot *layout_slot(void *object, size_t offset_bytes)
{
    return (RefSlot *)((uint8_t *)object + offset_bytes);
}

/* The slots that follow the fixed part: an array's elements, or an extended object's extra references. */
static inline GcRefRun layout_tail(const GcLayout *layout, const void *object)
{
    uint32_t count = 0;
    if (layout->kind == GC_REF_ARRAY)
        count = layout_array_length(object);
    else if (layout->kind == GC_EXTENDED)
        count = ((const ExtendedHeader *)object)->extra_refs;
    return (GcRefRun){layout->size_bytes, count};
}

typedef void (*RunVisitor)(RefSlot *first, size_t count, void *context);

/* Visits every slot, the referent included. */
static ALWAYS_INLINE void layout_visit_runs(void *object, RunVisitor visit, void *context)
{
    const GcLayout *layout = layout_of(object);
    for (unsigned i = 0; i < layout->run_count; i++)
        visit(layout_slot(object, layout->runs[i].offset_bytes), layout->runs[i].count, context);
    GcRefRun tail = layout_tail(layout, object);
    if (tail.count)
        visit(layout_slot(object, tail.offset_bytes), tail.count, context);
    if (layout_has_referent(layout))
        visit(layout_slot(object, gc_heap.reference.referent), 1, context);
}

static inline void layout_write_header(Ref ref, uint32_t class_id, size_t size_bytes, uint32_t length)
{
    const GcLayout *layout = layout_of_class(class_id);
    ObjectHeader *header = gc_address(ref);
    header->class_id = class_id;
    if (layout_is_array(layout)) {
        ((ArrayHeader *)header)->length = length;
    } else if (layout->kind == GC_EXTENDED) {
        ((ExtendedHeader *)header)->extra_refs = length;
        ((ExtendedHeader *)header)->size_bytes = (uint32_t)size_bytes;
    }
}
