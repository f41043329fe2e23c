#include "vm/jvmti/heap_graph.h"

#include "gc/reachable.h"
#include "loader/parse/resolved.h"
#include "runtime/frames/live_slots.h"
#include "runtime/frames/stack_walk.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "runtime/objects/release.h"
#include "runtime/threads/thread_index.h"
#include "runtime/threads/thread_list.h"
#include "vm/code/upcalls.h"
#include "vm/decode/value_places.h"
#include "vm/jvmti/environment.h"

#define CLASS "java/lang/Class"

typedef struct {
    Thread *reader;
    EdgeVisitor *visit;
    void *context;
    HeapEdge edge; /* What the next edges have in common. */
} Lister;

static void report(const Lister *lister, jvmtiHeapReferenceKind kind, Ref object)
{
    HeapEdge edge = lister->edge;
    edge.kind = kind;
    edge.object = object;
    if (object)
        lister->visit(&edge, lister->context);
}

/* The class that an object is the mirror of, or null. */
static const Class *reflected_class(Ref object)
{
    return object_class(object)->layout.kind == GC_EXTENDED ? mirror_class(object) : NULL;
}

/* Fields */

typedef void FieldVisitor(const Field *field, jint index, void *context);

static uint32_t declared_count(const Class *class)
{
    uint32_t count = class->field_count;
    while (count > 0 && class->fields[count - 1].flags & FIELD_INJECTED)
        count--;
    return count;
}

/* Fields are numbered from those of all superinterfaces, and then from those of Object down. */
static uint32_t field_count_with_inherited(const Class *class)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < class->secondary_count; i++) {
        const Class *supertype = class_from_id(class->secondaries[i]);
        count += supertype != class && class_is_interface(supertype) ? declared_count(supertype) : 0;
    }
    for (; class; class = class->super)
        count += declared_count(class);
    return count;
}

static void visit_fields(Ref object, FieldVisitor *visit, void *context)
{
    const Class *reflected = reflected_class(object), *class = reflected ?: object_class(object);
    uint32_t end = field_count_with_inherited(class);
    for (; class; class = reflected ? NULL : class->super) {
        uint32_t count = declared_count(class);
        end -= count;
        for (uint32_t i = 0; i < count; i++)
            if (!(class->fields[i].access & ACC_STATIC) == !reflected)
                visit(&class->fields[i], (jint)(end + i), context);
    }
}

static jvmtiHeapReferenceKind kind_of(const Field *field)
{
    return field->access & ACC_STATIC ? JVMTI_HEAP_REFERENCE_STATIC_FIELD : JVMTI_HEAP_REFERENCE_FIELD;
}

typedef struct {
    Ref object;
    void (*visit)(const PrimitiveField *field, void *context);
    void *context;
} PrimitiveLister;

/* JVMTI names the primitive types by their descriptors, as BasicType does. */
static void report_primitive(const Field *field, jint index, void *context)
{
    const PrimitiveLister *lister = context;
    if (field->type == TYPE_REF)
        return;
    PrimitiveField primitive = {
        kind_of(field), {.field = {index}}, (jvmtiPrimitiveType)field->type, {.j = 0}};
    memcpy(&primitive.value, object_at(lister->object, field->offset),
           (size_t)1 << type_size_shift(field->type));
    lister->visit(&primitive, lister->context);
}

void graph_visit_primitives(Ref object, void (*visit)(const PrimitiveField *field, void *context),
                            void *context)
{
    visit_fields(object, report_primitive, &(PrimitiveLister){object, visit, context});
}

/* Edges */

static void report_field(const Field *field, jint index, void *context)
{
    Lister *lister = context;
    Ref object = lister->edge.referrer;
    if (field->type != TYPE_REF)
        return;
    lister->edge.info.field.index = index;
    report(lister, kind_of(field),
           library_is_referent(field) && object_class(object)->layout.kind != GC_PLAIN
               ? reachable_referent(&lister->reader->mutator, object)
               : object_get_ref(object, field->offset));
}

static void report_constants(Lister *lister, const Class *version)
{
    for (uint32_t index = 1; index < version->pool->count; index++) {
        PoolTag tag = pool_tag(version, index);
        const Class *class = tag == POOL_CLASS ? resolve_class_if_done(version, index) : NULL;
        RefSlot *string = tag == POOL_STRING ? resolved_entry(version, index) : NULL;
        lister->edge.info.constant_pool.index = (jint)index;
        report(lister, JVMTI_HEAP_REFERENCE_CONSTANT_POOL,
               class    ? class->mirror
               : string ? gc_load(string)
                        : REF_NULL);
    }
}

static void report_class(Lister *lister, const Class *class)
{
    Ref mirror = class->mirror;
    if (!class->pool)
        return;
    if (class->super && class->super->super)
        report(lister, JVMTI_HEAP_REFERENCE_SUPERCLASS, class->super->mirror);
    report(lister, JVMTI_HEAP_REFERENCE_CLASS_LOADER,
           object_get_ref(mirror, KNOWN_OFFSET(CLASS, "classLoader")));
    report(lister, JVMTI_HEAP_REFERENCE_PROTECTION_DOMAIN,
           object_get_ref(mirror, release_protection_domain_offset()));
    report(lister, JVMTI_HEAP_REFERENCE_SIGNERS, object_get_ref(mirror, KNOWN_OFFSET(CLASS, "vmSigners")));
    report_constants(lister, class_newest(class));
    for (uint32_t i = 0; i < class->interface_count; i++)
        report(lister, JVMTI_HEAP_REFERENCE_INTERFACE, class->interfaces[i]->mirror);
    visit_fields(mirror, report_field, lister);
}

/* No field leads to what the frozen frames of a continuation hold. */
static void report_frozen(Lister *lister, Ref chunk)
{
    Ref refs = object_get_ref(chunk, KNOWN_OFFSET(STACK_CHUNK_CLASS, "vmRefs"));
    lister->edge = (HeapEdge){0};
    for (int32_t i = 0; refs && i < array_length(refs); i++)
        report(lister, JVMTI_HEAP_REFERENCE_OTHER, array_get_ref(refs, i));
}

void graph_visit_edges(Thread *t, Ref object, EdgeVisitor *visit, void *context)
{
    Lister lister = {t, visit, context, {.referrer = object}};
    if (reflected_class(object)) {
        report_class(&lister, reflected_class(object));
        return;
    }
    const Class *class = object_class(object);
    report(&lister, JVMTI_HEAP_REFERENCE_CLASS, class->mirror);
    for (int32_t i = 0; class->layout.kind == GC_REF_ARRAY && i < array_length(object); i++) {
        lister.edge.info.array.index = i;
        report(&lister, JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT, array_get_ref(object, i));
    }
    if (!class_is_array(class))
        visit_fields(object, report_field, &lister);
    if (class->name == SYMBOL(STACK_CHUNK_CLASS) && class->flags & CLASS_TRUSTED)
        report_frozen(&lister, object);
}

/* Roots */

static void report_global(RefSlot *slot, void *lister)
{
    Ref object = gc_load(slot);
    if (object)
        report(lister,
               reflected_class(object) ? JVMTI_HEAP_REFERENCE_SYSTEM_CLASS : JVMTI_HEAP_REFERENCE_JNI_GLOBAL,
               object);
}

/* The local that a slot of a first-level frame holds a reference of; -1 if that is not known. */
static jint local_in(const ValuePlaces *places, uint32_t slot)
{
    for (uint32_t local = 0; places && local < places->local_count; local++)
        if (places->places[local].ref_slot == slot)
            return (jint)local;
    return -1;
}

static void report_frame(Lister *lister, const StackWalk *walk, jint depth)
{
    bool is_native = walk->method->access & ACC_NATIVE;
    AUTO_FREE ValuePlaces *places =
        is_native || walk->scope ? NULL : decoder_value_places(walk->method, walk->bci);
    jvmtiHeapReferenceInfoStackLocal *info = &lister->edge.info.stack_local;
    info->depth = depth;
    info->method = jvmti_frame_method(lister->reader, walk->method);
    info->location = walk->bci;
    for (LiveWalk live = live_refs_at(code_at(walk->frame_pc), walk->frame_pc); live_walk_next(&live);) {
        info->slot = local_in(places, live.slot);
        report(lister, is_native ? JVMTI_HEAP_REFERENCE_JNI_LOCAL : JVMTI_HEAP_REFERENCE_STACK_LOCAL,
               walk->slots[live.slot].ref);
    }
}

/* The two kinds of root on a stack start with the same members. */
static void begin_thread(Lister *lister, Ref thread)
{
    lister->edge = (HeapEdge){.thread = thread, .info.stack_local.thread_id = thread_id_of(thread)};
}

/* Inlined methods share a frame, and the outermost is named for it. */
static void report_stack(Lister *lister, Ref thread, StackWalk walk)
{
    begin_thread(lister, thread);
    report(lister, JVMTI_HEAP_REFERENCE_THREAD, thread);
    for (jint depth = 0; stack_walk_next(&walk); depth++)
        if (walk.slots && !stack_walk_is_inlined(&walk))
            report_frame(lister, &walk, depth);
}

static void report_handle(Ref *root, void *lister)
{
    report(lister, JVMTI_HEAP_REFERENCE_JNI_LOCAL, *root);
}

static void report_thread(Thread *thread, void *context)
{
    Lister *lister = context;
    bool carries = thread->virtual_thread && thread_virtual_mount(thread);
    report_stack(lister, thread->object,
                 carries ? stack_walk_begin_carrier(thread) : stack_walk_begin(thread));
    if (carries)
        report_stack(lister, thread->virtual_thread, stack_walk_begin(thread));
    begin_thread(lister, lister->edge.thread);
    StackWalk top = stack_walk_begin(thread);
    if (stack_walk_next(&top))
        lister->edge.info.jni_local.method = jvmti_frame_method(lister->reader, top.method);
    handle_stack_visit(&thread->handles, report_handle, lister);
    lister->edge = (HeapEdge){0};
    for (const Ref *lock = thread->locks.base; lock < thread->locks.top; lock++)
        report(lister, JVMTI_HEAP_REFERENCE_MONITOR, *lock);
    report(lister, JVMTI_HEAP_REFERENCE_OTHER, thread->exception);
    report(lister, JVMTI_HEAP_REFERENCE_OTHER, thread->scoped_values);
}

void graph_visit_roots(Thread *t, EdgeVisitor *visit, void *context)
{
    Lister lister = {t, visit, context};
    reachable_visit_roots(report_global, &lister);
    threads_visit_stopped(report_thread, &lister);
}
