/* Gives fields their offsets. Space is taken a word at a time and halved until it fits, so there is at most
 * one hole of each size, and subclasses fill their superclass's holes. References go first, which keeps them
 * adjacent. A @Contended class, field or group of fields gets padding on both sides. */
#include "loader/construct/field_layout.h"

#include <assert.h>

#include "loader/parse/annotations.h"
#include "loader/registry/records.h"
#include "runtime/objects/mirror.h"

enum {
    WORD_SHIFT = 3,
    PADDING_BYTES = 128, /* Two cache lines, since processors fetch them in pairs. */
    MAX_INSTANCE_BYTES = 1 << 30,
};

typedef struct {
    uint32_t size_bytes;
    uint32_t holes[WORD_SHIFT]; /* By the log2 of their size; 0 for none. */
} FieldSpace;

static uint32_t space_take(FieldSpace *space, unsigned shift)
{
    unsigned found = shift;
    while (found < WORD_SHIFT && space->holes[found] == 0)
        found++;
    uint32_t offset = space->size_bytes;
    if (found < WORD_SHIFT) {
        offset = space->holes[found];
        space->holes[found] = 0;
    } else {
        space->size_bytes += 1U << WORD_SHIFT;
    }
    while (found-- > shift)
        space->holes[found] = offset + (1U << found);
    return offset;
}

/* Nothing that is placed afterwards shares a cache line with anything placed before. */
static void space_pad(FieldSpace *space)
{
    *space = (FieldSpace){space->size_bytes + PADDING_BYTES};
}

static bool is_contended(const Field *field)
{
    return field->flags & FIELD_CONTENDED && !(field->access & ACC_STATIC);
}

/* Places the fields whose ACC_STATIC bit is `which`, but for the contended ones, and returns how many are
 * references. */
static uint32_t place_fields(Class *class, FieldSpace *space, unsigned which)
{
    uint32_t ref_count = 0;
    unsigned shifts_used = 0;
    for (uint32_t i = 0; i < class->field_count; i++) {
        Field *field = &class->fields[i];
        if ((field->access & ACC_STATIC) != which || is_contended(field))
            continue;
        if (field->type == TYPE_REF) {
            field->offset = space_take(space, type_size_shift(TYPE_REF));
            ref_count++;
        } else {
            shifts_used |= 1U << type_size_shift(field->type);
        }
    }
    for (unsigned shift = WORD_SHIFT + 1; shift-- > 0;) {
        for (uint32_t i = 0; (shifts_used & 1U << shift) && i < class->field_count; i++) {
            Field *field = &class->fields[i];
            if ((field->access & ACC_STATIC) == which && !is_contended(field) && field->type != TYPE_REF &&
                type_size_shift(field->type) == shift)
                field->offset = space_take(space, shift);
        }
    }
    return ref_count;
}

/* Places each group after padding of its own, and returns how many fields there were. */
static uint32_t place_contended_fields(Class *class, FieldSpace *space)
{
    uint32_t count = 0;
    for (Field *first = class->fields, *end = first + class->field_count; first < end; first++) {
        if (!is_contended(first) || first->offset)
            continue;
        space_pad(space);
        uint32_t group = annotations_contended_group(first);
        for (Field *field = first; field < end; field++) {
            if (field == first ||
                (group && is_contended(field) && annotations_contended_group(field) == group)) {
                field->offset = space_take(space, type_size_shift(field->type));
                count++;
            }
        }
    }
    return count;
}

StaticLayout layout_statics(Class *class, uint32_t start)
{
    assert(start % 8 == 0);
    FieldSpace space = {start};
    uint32_t ref_count = place_fields(class, &space, ACC_STATIC);
    return (StaticLayout){space.size_bytes, ref_count};
}

static bool is_traced(const Field *field)
{
    return field->type == TYPE_REF && !(field->access & ACC_STATIC) &&
           !(field->holder->name == SYMBOL("java/lang/ref/Reference") && field->name == SYMBOL("referent"));
}

/* The most runs that a class can have. It adds one in a hole, and the rest on either side of a referent. A
 * contended field may be a run, and may split another. */
static size_t max_runs(const GcLayout *inherited, uint32_t contended_count)
{
    return inherited->run_count + 3 + 2 * (size_t)contended_count;
}

static void add_runs(Class *class, size_t capacity)
{
    GcLayout *layout = &class->layout;
    GcRefRun *runs = xmalloc(capacity * sizeof(GcRefRun));
    uint32_t count = layout->run_count;
    for (uint32_t i = 0; i < count; i++)
        runs[i] = layout->runs[i];
    for (uint32_t i = 0; i < class->field_count; i++) {
        const Field *field = &class->fields[i];
        if (!is_traced(field))
            continue;
        if (count > 0 &&
            runs[count - 1].offset_bytes + runs[count - 1].count * sizeof(RefSlot) == field->offset)
            runs[count - 1].count++;
        else
            runs[count++] = (GcRefRun){field->offset, 1};
    }
    layout->runs = runs;
    layout->run_count = (uint16_t)count;
}

static GcKind kind_of(const Class *class)
{
    if (class->name == SYMBOL("java/lang/Class"))
        return GC_EXTENDED;
    if (!class->super)
        return GC_PLAIN;
    if (class->name == SYMBOL("java/lang/ref/SoftReference"))
        return GC_SOFT_REFERENCE;
    if (class->name == SYMBOL("java/lang/ref/WeakReference"))
        return GC_WEAK_REFERENCE;
    if (class->name == SYMBOL("java/lang/ref/FinalReference"))
        return GC_FINAL_REFERENCE;
    if (class->name == SYMBOL("java/lang/ref/PhantomReference"))
        return GC_PHANTOM_REFERENCE;
    return class->super->layout.kind;
}

bool layout_instance(Class *class)
{
    GcLayout *layout = &class->layout;
    FieldSpace space = {sizeof(ObjectHeader)};
    if (class->super) {
        layout->runs = class->super->layout.runs;
        layout->run_count = class->super->layout.run_count;
        space.size_bytes = class->super->layout.size_bytes;
        memcpy(space.holes, class->super->life->holes, sizeof(space.holes));
    }
    if (space.size_bytes > MAX_INSTANCE_BYTES)
        return false;
    layout->kind = kind_of(class);
    if (layout->kind == GC_EXTENDED)
        space.size_bytes = MIRROR_FIELDS_OFFSET;
    bool padded = annotations_class_is_contended(class);
    if (padded)
        space_pad(&space);
    uint32_t ref_count = place_fields(class, &space, 0);
    uint32_t contended_count = place_contended_fields(class, &space);
    if (padded || contended_count > 0)
        space_pad(&space);
    size_t run_capacity = max_runs(layout, contended_count);
    if (run_capacity > UINT16_MAX)
        return false;
    if (ref_count > 0 || contended_count > 0)
        add_runs(class, run_capacity);
    layout->size_bytes = space.size_bytes;
    memcpy(class->life->holes, space.holes, sizeof(space.holes));
    return true;
}
