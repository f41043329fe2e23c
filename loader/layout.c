/* Gives fields their offsets. Space is taken a word at a time and halved until it fits, so there is at most
 * one hole of each size, and subclasses fill their superclass's holes. References go first, which keeps them
 * adjacent. */
#include "loader/build.h"
#include "runtime/mirror.h"

enum {
    WORD_SHIFT = 3,
    MAX_INSTANCE_BYTES = 1 << 30,
};

typedef struct {
    uint32_t size_bytes;
    uint32_t holes[WORD_SHIFT]; /* By the log2 of their size; 0 for none. */
} Space;

static uint32_t space_take(Space *space, unsigned shift)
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

/* Places the fields whose ACC_STATIC bit is `which`, and returns how many are references. */
static uint32_t place_fields(Class *class, Space *space, unsigned which)
{
    uint32_t ref_count = 0;
    unsigned shifts_used = 0;
    for (uint32_t i = 0; i < class->field_count; i++) {
        Field *field = &class->fields[i];
        if ((field->access & ACC_STATIC) != which)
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
            if ((field->access & ACC_STATIC) == which && field->type != TYPE_REF &&
                type_size_shift(field->type) == shift)
                field->offset = space_take(space, shift);
        }
    }
    return ref_count;
}

StaticLayout layout_statics(Class *class, uint32_t start)
{
    Space space = {start};
    uint32_t ref_count = place_fields(class, &space, ACC_STATIC);
    return (StaticLayout){space.size_bytes, ref_count};
}

static bool is_traced(const Field *field)
{
    return field->type == TYPE_REF && !(field->access & ACC_STATIC) &&
           !(field->holder->name == SYMBOL("java/lang/ref/Reference") && field->name == SYMBOL("referent"));
}

/* A class adds at most this many runs: one in a hole, and the rest on either side of a referent. */
#define MAX_NEW_RUNS 3

static void add_runs(Class *class)
{
    GcLayout *layout = &class->layout;
    GcRefRun *runs = xmalloc((layout->run_count + (size_t)MAX_NEW_RUNS) * sizeof(GcRefRun));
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
    Space space = {sizeof(ObjectHeader)};
    if (class->super) {
        layout->runs = class->super->layout.runs;
        layout->run_count = class->super->layout.run_count;
        space.size_bytes = class->super->layout.size_bytes;
        memcpy(space.holes, class->super->life->holes, sizeof(space.holes));
    }
    if (space.size_bytes > MAX_INSTANCE_BYTES || layout->run_count > UINT16_MAX - MAX_NEW_RUNS)
        return false;
    layout->kind = kind_of(class);
    if (layout->kind == GC_EXTENDED)
        space.size_bytes = MIRROR_FIELDS_OFFSET;
    if (place_fields(class, &space, 0) > 0)
        add_runs(class);
    layout->size_bytes = space.size_bytes;
    memcpy(class->life->holes, space.holes, sizeof(space.holes));
    return true;
}
