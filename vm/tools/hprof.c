/* Readers want each kind of record in one run, and every class before any instance. So one walk of the heap
 * finds the classes, and a second writes the objects as it meets them. Nothing is written twice or out of
 * turn, which lets the file be compressed on its way.
 *
 * An object's id is its address, a class's is that of its mirror, and a name's is that of its Symbol. */
#include "vm/tools/hprof.h"

#include <stdlib.h>

#include "gc/reachable.h"
#include "runtime/frames/stack_walk.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "runtime/stacks/handle.h"
#include "runtime/threads/thread_list.h"
#include "vm/code/upcalls.h"
#include "vm/inspect/histogram.h"
#include "vm/process/clock.h"

enum {
    RECORD_STRING = 0x01,
    RECORD_LOAD_CLASS = 0x02,
    RECORD_FRAME = 0x04,
    RECORD_TRACE = 0x05,
    RECORD_SEGMENT = 0x1c,
    RECORD_END = 0x2c,
};

/* What a segment holds. */
enum {
    ROOT_JNI_GLOBAL = 0x01,
    ROOT_JNI_LOCAL = 0x02,
    ROOT_JAVA_FRAME = 0x03,
    ROOT_STICKY_CLASS = 0x05,
    ROOT_THREAD_BLOCK = 0x06,
    ROOT_MONITOR = 0x07,
    ROOT_THREAD = 0x08,
    ITEM_CLASS = 0x20,
    ITEM_INSTANCE = 0x21,
    ITEM_OBJECT_ARRAY = 0x22,
    ITEM_PRIMITIVE_ARRAY = 0x23,
};

enum {
    ID_BYTES = 8,
    RECORD_HEADER_BYTES = 9,
    EMPTY_TRACE = 1, /* Where every object was allocated. A thread's trace is this plus its serial number. */
    NO_FRAME = -1,
    LINE_NATIVE = -3,
};

typedef VECTOR(const Field *) FieldList;

/* The fields in an instance's record: its class's, then its superclass's, and so on. */
typedef struct {
    FieldList fields;
    uint32_t size_bytes;
} InstanceFormat;

/* A platform thread, or a virtual one that is running. The frames of the others are arrays in the heap. */
typedef struct {
    Thread *carrier;
    Ref object;
    StackWalk top;
    const Value *floor, *ceiling; /* Its part of the carrier's Java stack. */
} DumpedThread;

typedef struct {
    Thread *reader;
    DumpFile *file;
    VECTOR(DumpedThread) threads;
    Histogram histogram;
    InstanceFormat *formats; /* For each entry of the histogram. */
    /* The header of a segment that lies whole in the file's buffer and can still grow, or null. */
    uint8_t *segment;
    uint32_t cut_arrays;
} Dump;

static void put_u8(Dump *dump, uint8_t value)
{
    dump_file_put(dump->file, value, 1);
}

static void put_u16(Dump *dump, uint16_t value)
{
    dump_file_put(dump->file, value, 2);
}

static void put_u32(Dump *dump, uint32_t value)
{
    dump_file_put(dump->file, value, 4);
}

static void put_id(Dump *dump, uintptr_t id)
{
    dump_file_put(dump->file, id, ID_BYTES);
}

static void put_ref(Dump *dump, Ref object)
{
    put_id(dump, object ? (uintptr_t)gc_address(object) : 0);
}

static void put_type(Dump *dump, BasicType type)
{
    static const uint8_t codes[] = {
        [TYPE_REF] = 2,  [TYPE_BOOLEAN] = 4, [TYPE_CHAR] = 5, [TYPE_FLOAT] = 6, [TYPE_DOUBLE] = 7,
        [TYPE_BYTE] = 8, [TYPE_SHORT] = 9,   [TYPE_INT] = 10, [TYPE_LONG] = 11,
    };
    put_u8(dump, codes[type]);
}

static uint32_t value_bytes(BasicType type)
{
    return type == TYPE_REF ? ID_BYTES : 1U << type_size_shift(type);
}

static ALWAYS_INLINE void put_value(Dump *dump, void *place, BasicType type)
{
    if (type == TYPE_REF)
        put_ref(dump, gc_load(place));
    else if (value_bytes(type) == 1)
        put_u8(dump, *(uint8_t *)place);
    else if (value_bytes(type) == 2)
        put_u16(dump, *(uint16_t *)place);
    else if (value_bytes(type) == 4)
        put_u32(dump, *(uint32_t *)place);
    else
        dump_file_put(dump->file, *(uint64_t *)place, 8);
}

static void begin_record(Dump *dump, uint8_t tag, uint32_t size_bytes)
{
    put_u8(dump, tag);
    put_u32(dump, 0); /* Microseconds since the time in the file's header. */
    put_u32(dump, size_bytes);
}

static void close_segment(Dump *dump)
{
    if (!dump->segment)
        return;
    uint8_t *body = dump->segment + RECORD_HEADER_BYTES;
    store_big_endian(body - 4, (uint64_t)(dump->file->cursor - body), 4);
    dump->segment = NULL;
}

/* `size_bytes` is what will follow the tag. An item that is larger than the buffer gets a segment to itself.
 */
static void begin_item(Dump *dump, uint8_t tag, uint32_t size_bytes)
{
    if (!dump->segment || size_bytes >= dump_file_room(dump->file)) {
        close_segment(dump);
        dump_file_flush(dump->file);
        begin_record(dump, RECORD_SEGMENT, size_bytes + 1);
        if (size_bytes < dump_file_room(dump->file))
            dump->segment = dump->file->buffer;
    }
    put_u8(dump, tag);
}

/* Null for an entry that is free, or is a primitive type's: its mirror is written as an instance. */
static const Class *class_at(const Dump *dump, uint32_t position)
{
    const Class *class = dump->histogram.tallies.items[position].class;
    return class && !class->primitive ? class : NULL;
}

static uint32_t position_of(const Dump *dump, const Class *class)
{
    return histogram_position(&dump->histogram, class);
}

/* Names */

/* A class's record has no place for the fields of its mirror, so those that hold references are written as
 * statics, with their names in angle brackets. */
static uintptr_t bracketed_name_id(const Field *field)
{
    return (uintptr_t)field->name + 1;
}

static bool is_instance_reference(const Field *field)
{
    return field->type == TYPE_REF && !(field->access & ACC_STATIC);
}

static void write_string(Dump *dump, uintptr_t id, const char *text)
{
    begin_record(dump, RECORD_STRING, ID_BYTES + (uint32_t)strlen(text));
    put_id(dump, id);
    dump_file_put_bytes(dump->file, text, strlen(text));
}

static const Symbol *source_name(const Class *class)
{
    return class_source_file(class) ?: SYMBOL("Unknown Source");
}

static int compare_addresses(const void *first, const void *second)
{
    uintptr_t a = *(const uintptr_t *)first, b = *(const uintptr_t *)second;
    return (a > b) - (a < b);
}

typedef VECTOR(const Symbol *) SymbolList;

static void add_frame_names(SymbolList *names, StackWalk walk)
{
    while (stack_walk_next(&walk)) {
        VECTOR_PUSH(names, walk.method->name);
        VECTOR_PUSH(names, walk.method->descriptor);
        VECTOR_PUSH(names, source_name(walk.method->holder));
    }
}

static void write_names(Dump *dump)
{
    SymbolList names = {0};
    const Class *mirror_type = KNOWN_LOADED_CLASS("java/lang/Class");
    VECTOR_PUSH(&names, mirror_type->name);
    for (uint32_t i = 0; i < dump->histogram.tallies.count; i++) {
        const Class *class = class_at(dump, i);
        if (!class)
            continue;
        VECTOR_PUSH(&names, class->name);
        for (uint32_t j = 0; j < class->field_count; j++)
            VECTOR_PUSH(&names, class->fields[j].name);
    }
    for (uint32_t i = 0; i < dump->threads.count; i++)
        add_frame_names(&names, dump->threads.items[i].top);
    qsort((void *)names.items, names.count, sizeof(Symbol *), compare_addresses);
    for (uint32_t i = 0; i < names.count; i++)
        if (i == 0 || names.items[i] != names.items[i - 1])
            write_string(dump, (uintptr_t)names.items[i], names.items[i]->text);
    free((void *)names.items);

    for (uint32_t i = 0; i < mirror_type->field_count; i++) {
        AUTO_FREE char *name = xasprintf("<%s>", mirror_type->fields[i].name->text);
        write_string(dump, bracketed_name_id(&mirror_type->fields[i]), name);
    }
}

/* Classes. A class's serial number is its position in the histogram, plus one. */

static void write_load(Dump *dump, const Class *class)
{
    begin_record(dump, RECORD_LOAD_CLASS, 8 + 2 * ID_BYTES);
    put_u32(dump, position_of(dump, class) + 1);
    put_ref(dump, class->mirror);
    put_u32(dump, EMPTY_TRACE);
    put_id(dump, (uintptr_t) class->name);
}

static void add_instance_fields(FieldList *fields, const Class *class)
{
    for (uint32_t i = 0; i < class->field_count; i++)
        if (!(class->fields[i].access & ACC_STATIC))
            VECTOR_PUSH(fields, &class->fields[i]);
}

static InstanceFormat format_of(const Class *class)
{
    InstanceFormat format = {0};
    for (; class; class = class->super)
        add_instance_fields(&format.fields, class);
    for (uint32_t i = 0; i < format.fields.count; i++)
        format.size_bytes += value_bytes(format.fields.items[i]->type);
    return format;
}

/* The count of these has 16 bits. */
static FieldList statics_of(const Class *class)
{
    FieldList statics = {0};
    for (uint32_t i = 0; i < class->field_count; i++)
        if (class->fields[i].access & ACC_STATIC)
            VECTOR_PUSH(&statics, &class->fields[i]);
    const Class *mirror_type = object_class(class->mirror);
    for (uint32_t i = 0; i < mirror_type->field_count && statics.count < UINT16_MAX; i++) {
        const Field *field = &mirror_type->fields[i];
        if (is_instance_reference(field) && object_get_ref(class->mirror, field->offset))
            VECTOR_PUSH(&statics, field);
    }
    return statics;
}

static void put_class_header(Dump *dump, const Class *class)
{
    put_ref(dump, class->mirror);
    put_u32(dump, EMPTY_TRACE);
    put_ref(dump, class->super ? class->super->mirror : REF_NULL);
    put_ref(dump, object_get_ref(class->mirror, KNOWN_OFFSET("java/lang/Class", "classLoader")));
    /* Signers and the protection domain are among the statics. The other two are reserved. */
    for (int i = 0; i < 4; i++)
        put_id(dump, 0);
    put_u32(dump, dump->formats[position_of(dump, class)].size_bytes);
    put_u16(dump, 0); /* Constant-pool entries. */
}

static void write_class(Dump *dump, const Class *class)
{
    FieldList statics = statics_of(class), fields = {0};
    add_instance_fields(&fields, class);
    uint32_t size_bytes = 7 * ID_BYTES + 14 + (statics.count + fields.count) * (ID_BYTES + 1);
    for (uint32_t i = 0; i < statics.count; i++)
        size_bytes += value_bytes(statics.items[i]->type);
    begin_item(dump, ITEM_CLASS, size_bytes);
    put_class_header(dump, class);
    put_u16(dump, (uint16_t)statics.count);
    for (uint32_t i = 0; i < statics.count; i++) {
        const Field *field = statics.items[i];
        put_id(dump, field->access & ACC_STATIC ? (uintptr_t)field->name : bracketed_name_id(field));
        put_type(dump, field->type);
        put_value(dump, object_at(class->mirror, field->offset), field->type);
    }
    put_u16(dump, (uint16_t)fields.count);
    for (uint32_t i = 0; i < fields.count; i++) {
        put_id(dump, (uintptr_t)fields.items[i]->name);
        put_type(dump, fields.items[i]->type);
    }
    free((void *)statics.items);
    free((void *)fields.items);
}

static void for_each_class(Dump *dump, void (*write)(Dump *, const Class *))
{
    for (uint32_t i = 0; i < dump->histogram.tallies.count; i++)
        if (class_at(dump, i))
            write(dump, class_at(dump, i));
}

/* Threads and roots. A thread's serial number is its position in the list, plus one. */

static const Value *stack_end(const Thread *thread)
{
    return thread->java_stack.limit + JAVA_STACK_SLACK_SLOTS + JAVA_STACK_RESERVE_SLOTS;
}

static void list_thread(Thread *thread, void *context)
{
    Dump *dump = context;
    const Value *end = stack_end(thread);
    const Mount *mount = thread->virtual_thread ? thread_virtual_mount(thread) : NULL;
    StackWalk top = mount ? stack_walk_begin_carrier(thread) : stack_walk_begin(thread);
    VECTOR_PUSH(&dump->threads, (DumpedThread){thread, thread->object, top, thread->java_stack.base,
                                               mount ? mount->entry : end});
    if (mount)
        VECTOR_PUSH(&dump->threads, (DumpedThread){thread, thread->virtual_thread, stack_walk_begin(thread),
                                                   mount->entry, end});
}

static uintptr_t frame_id(uint32_t serial, uint32_t depth)
{
    return (uintptr_t)serial << 32 | depth;
}

static uint32_t write_frames(Dump *dump, uint32_t serial)
{
    uint32_t depth = 0;
    for (StackWalk walk = dump->threads.items[serial - 1].top; stack_walk_next(&walk);) {
        const Method *method = walk.method;
        begin_record(dump, RECORD_FRAME, 4 * ID_BYTES + 8);
        put_id(dump, frame_id(serial, depth++));
        put_id(dump, (uintptr_t)method->name);
        put_id(dump, (uintptr_t)method->descriptor);
        put_id(dump, (uintptr_t)source_name(method->holder));
        put_u32(dump, position_of(dump, method->holder) + 1);
        put_u32(dump, method->access & ACC_NATIVE ? LINE_NATIVE : method_line_number(method, walk.bci));
    }
    return depth;
}

static void write_trace(Dump *dump, uint32_t serial, uint32_t frame_count)
{
    begin_record(dump, RECORD_TRACE, 12 + frame_count * ID_BYTES);
    put_u32(dump, EMPTY_TRACE + serial);
    put_u32(dump, serial);
    put_u32(dump, frame_count);
    for (uint32_t depth = 0; depth < frame_count; depth++)
        put_id(dump, frame_id(serial, depth));
}

static void write_stacks(Dump *dump)
{
    AUTO_FREE uint32_t *frame_counts = xcalloc(dump->threads.count + 1, sizeof(uint32_t));
    for (uint32_t serial = 1; serial <= dump->threads.count; serial++)
        frame_counts[serial] = write_frames(dump, serial);
    for (uint32_t serial = 0; serial <= dump->threads.count; serial++)
        write_trace(dump, serial, frame_counts[serial]);
}

/* `count` words follow the object's id. */
static void write_root(Dump *dump, uint8_t tag, Ref object, const uint32_t *words, uint32_t count)
{
    begin_item(dump, tag, ID_BYTES + 4 * count);
    put_ref(dump, object);
    for (uint32_t i = 0; i < count; i++)
        put_u32(dump, words[i]);
}

typedef struct {
    Dump *dump;
    const DumpedThread *thread;
    uint32_t serial;
    StackWalk walk; /* At the frame of the last root, which is `depth` deep. */
    int32_t depth;
} ThreadRoots;

/* Roots come innermost frame first. Inlined methods share a frame, and the innermost is named for it. */
static uint32_t depth_of(ThreadRoots *roots, const void *slot)
{
    while ((!roots->walk.slots || (const void *)roots->walk.slots > slot) && stack_walk_next(&roots->walk))
        roots->depth++;
    return (uint32_t)roots->depth;
}

static bool lies_in(const void *place, const void *start, const void *end)
{
    return (uintptr_t)place >= (uintptr_t)start && (uintptr_t)place < (uintptr_t)end;
}

static void write_frame_root(Ref *root, void *context)
{
    ThreadRoots *roots = context;
    if (lies_in(root, roots->thread->floor, roots->thread->ceiling))
        write_root(roots->dump, ROOT_JAVA_FRAME, *root, (uint32_t[]){roots->serial, depth_of(roots, root)},
                   2);
}

static void write_other_root(Ref *root, void *context)
{
    ThreadRoots *roots = context;
    const Thread *thread = roots->thread->carrier;
    if (lies_in(root, thread->locks.base, thread->locks.top))
        write_root(roots->dump, ROOT_MONITOR, *root, NULL, 0);
    else if (handle_stack_holds(&thread->handles, root))
        write_root(roots->dump, ROOT_JNI_LOCAL, *root, (uint32_t[]){roots->serial, NO_FRAME}, 2);
    else if (!lies_in(root, thread->java_stack.base, stack_end(thread)) && root != &thread->object)
        write_root(roots->dump, ROOT_THREAD_BLOCK, *root, &roots->serial, 1);
}

static void write_global_root(RefSlot *slot, void *context)
{
    Dump *dump = context;
    Ref object = gc_load(slot);
    if (!object)
        return;
    if (object_class(object)->layout.kind == GC_EXTENDED && !mirror_class(object)->primitive) {
        write_root(dump, ROOT_STICKY_CLASS, object, NULL, 0);
        return;
    }
    begin_item(dump, ROOT_JNI_GLOBAL, 2 * ID_BYTES);
    put_ref(dump, object);
    put_id(dump, (uintptr_t)slot);
}

static void write_roots(Dump *dump)
{
    reachable_visit_roots(write_global_root, dump);
    for (uint32_t serial = 1; serial <= dump->threads.count; serial++) {
        const DumpedThread *thread = &dump->threads.items[serial - 1];
        write_root(dump, ROOT_THREAD, thread->object, (uint32_t[]){serial, EMPTY_TRACE + serial}, 2);
        ThreadRoots roots = {dump, thread, serial, thread->top, NO_FRAME};
        stack_visit_roots(thread->carrier, write_frame_root, &roots);
        if (thread->object == thread->carrier->object)
            gc_host_visit_roots(&thread->carrier->mutator, write_other_root, &roots);
    }
}

/* Objects */

static void write_instance(Dump *dump, Ref object, const Class *class)
{
    const InstanceFormat *format = &dump->formats[position_of(dump, class)];
    begin_item(dump, ITEM_INSTANCE, 2 * ID_BYTES + 8 + format->size_bytes);
    put_ref(dump, object);
    put_u32(dump, EMPTY_TRACE);
    put_ref(dump, class->mirror);
    put_u32(dump, format->size_bytes);
    for (uint32_t i = 0; i < format->fields.count; i++) {
        const Field *field = format->fields.items[i];
        if (class->layout.kind != GC_PLAIN && library_is_referent(field))
            put_ref(dump, reachable_referent(&dump->reader->mutator, object));
        else
            put_value(dump, object_at(object, field->offset), field->type);
    }
}

static void write_array(Dump *dump, Ref array, const Class *class)
{
    BasicType type = class_basic_type(class->component);
    uint32_t header_bytes = ID_BYTES + 8 + (type == TYPE_REF ? ID_BYTES : 1);
    uint32_t length = (uint32_t)array_length(array);
    if ((uint64_t)length * value_bytes(type) >= UINT32_MAX - header_bytes) {
        length = (UINT32_MAX - 1 - header_bytes) / value_bytes(type);
        dump->cut_arrays++;
    }
    begin_item(dump, type == TYPE_REF ? ITEM_OBJECT_ARRAY : ITEM_PRIMITIVE_ARRAY,
               header_bytes + length * value_bytes(type));
    put_ref(dump, array);
    put_u32(dump, EMPTY_TRACE);
    put_u32(dump, length);
    if (type == TYPE_REF)
        put_ref(dump, class->mirror);
    else
        put_type(dump, type);
    uint8_t *elements = array_data(array);
    if (value_bytes(type) == 1)
        dump_file_put_bytes(dump->file, elements, length);
    else
        for (size_t i = 0; i < length; i++)
            put_value(dump, elements + (i << type_size_shift(type)), type);
}

static void write_object(Ref object, void *context)
{
    Dump *dump = context;
    const Class *class = object_class(object);
    if (dump->file->error)
        return;
    if (class_is_array(class))
        write_array(dump, object, class);
    else if (class->layout.kind != GC_EXTENDED || mirror_class(object)->primitive)
        write_instance(dump, object, class);
}

static void write_records(Dump *dump)
{
    static const char magic[] = "JAVA PROFILE 1.0.2";
    dump_file_put_bytes(dump->file, magic, sizeof magic);
    put_u32(dump, ID_BYTES);
    dump_file_put(dump->file, (uint64_t)(clock_wall_nanos() / NANOS_PER_MILLI), 8);
    write_names(dump);
    for_each_class(dump, write_load);
    write_stacks(dump);
    for_each_class(dump, write_class);
    heap_visit_reachable(dump->reader, write_object, dump);
    write_roots(dump);
    close_segment(dump);
    begin_record(dump, RECORD_END, 0);
}

uint32_t hprof_write(Thread *t, DumpFile *file)
{
    Dump dump = {.reader = t, .file = file};
    threads_stop(t);
    threads_visit_stopped(list_thread, &dump);
    dump.histogram = histogram_take(t);
    dump.formats = xcalloc(dump.histogram.tallies.count, sizeof(InstanceFormat));
    for (uint32_t i = 0; i < dump.histogram.tallies.count; i++)
        dump.formats[i] = format_of(class_at(&dump, i));
    write_records(&dump);
    dump_file_flush(file); /* Once the program goes on, it may exit. */
    gc_world_resume(&t->mutator);

    for (uint32_t i = 0; i < dump.histogram.tallies.count; i++)
        free((void *)dump.formats[i].fields.items);
    free(dump.formats);
    histogram_free(&dump.histogram);
    free(dump.threads.items);
    return dump.cut_arrays;
}
