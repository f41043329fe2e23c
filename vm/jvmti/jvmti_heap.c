/* JVMTI: walks of the heap, in their present forms and in those of version 1.0. The world is stopped while
 * the agent's callbacks run, and only objects that can be reached are seen. */
#include <stdlib.h>

#include "gc/reachable.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/threads/thread_list.h"
#include "vm/inspect/histogram.h"
#include "vm/jvmti/heap_events.h"
#include "vm/jvmti/heap_graph.h"
#include "vm/jvmti/tags.h"

typedef struct {
    Thread *reader;
    Environment *environment;
    void *user_data;
    bool aborted;

    /* Which objects the callbacks are for. */
    jint filter;        /* JVMTI_HEAP_FILTER_ bits. */
    const Class *class; /* Null for any. */
    bool with_subtypes;

    jvmtiHeapCallbacks callbacks;
    /* Those of version 1.0. */
    jvmtiHeapObjectCallback on_object;
    jvmtiHeapRootCallback on_root;
    jvmtiStackReferenceCallback on_stack_root;
    jvmtiObjectReferenceCallback on_reference;

    /* While references are followed. */
    VECTOR(Ref) pending;
    SeenSet seen;
} Walk;

/* An object as a callback sees it. */
typedef struct {
    Ref object;
    jlong class_tag, size_bytes, tag, old_tag;
    jint length;
} Seen;

static Seen see(const Walk *walk, Ref object)
{
    const Class *class = object_class(object);
    jlong tag = tag_get(walk->reader, walk->environment, object);
    return (Seen){object,
                  tag_get(walk->reader, walk->environment, class->mirror),
                  (jlong)reachable_size_bytes(object),
                  tag,
                  tag,
                  class_is_array(class) ? array_length(object) : -1};
}

static void keep_tag(const Walk *walk, Seen *seen)
{
    if (seen->tag != seen->old_tag)
        tag_set(walk->reader, walk->environment, seen->object, seen->old_tag = seen->tag);
}

static bool is_wanted(const Walk *walk, const Seen *seen)
{
    jint traits = (seen->tag ? JVMTI_HEAP_FILTER_TAGGED : JVMTI_HEAP_FILTER_UNTAGGED) |
                  (seen->class_tag ? JVMTI_HEAP_FILTER_CLASS_TAGGED : JVMTI_HEAP_FILTER_CLASS_UNTAGGED);
    const Class *class = object_class(seen->object);
    return !walk->aborted && !(traits & walk->filter) &&
           (!walk->class || class == walk->class ||
            (walk->with_subtypes && class_is_subtype(class, walk->class)));
}

/* Takes what a callback returned, and returns whether the object's references are to be followed. */
static bool obey(Walk *walk, Seen *seen, jint control)
{
    keep_tag(walk, seen);
    walk->aborted |= (control & JVMTI_VISIT_ABORT) != 0;
    return control & JVMTI_VISIT_OBJECTS;
}

static bool obey_old(Walk *walk, Seen *seen, jvmtiIterationControl control)
{
    return obey(walk, seen,
                control == JVMTI_ITERATION_ABORT      ? JVMTI_VISIT_ABORT
                : control == JVMTI_ITERATION_CONTINUE ? JVMTI_VISIT_OBJECTS
                                                      : 0);
}

/* Primitive values */

typedef struct {
    Walk *walk;
    Seen *seen;
} Owner;

static void tell_field(const PrimitiveField *field, void *context)
{
    Walk *walk = ((Owner *)context)->walk;
    Seen *seen = ((Owner *)context)->seen;
    if (!walk->aborted)
        obey(walk, seen,
             walk->callbacks.primitive_field_callback(field->kind, &field->info, seen->class_tag, &seen->tag,
                                                      field->value, field->type, walk->user_data));
}

static void tell_string(Walk *walk, Seen *seen)
{
    int32_t length = string_length(seen->object);
    AUTO_FREE jchar *chars = xcalloc((size_t)length + 1, sizeof(jchar));
    string_get_chars(seen->object, 0, length, chars);
    obey(walk, seen,
         walk->callbacks.string_primitive_value_callback(seen->class_tag, seen->size_bytes, &seen->tag, chars,
                                                         length, walk->user_data));
}

static void tell_primitives(Walk *walk, Seen *seen)
{
    const jvmtiHeapCallbacks *callbacks = &walk->callbacks;
    const Class *class = object_class(seen->object);
    if (callbacks->primitive_field_callback && !class_is_array(class))
        graph_visit_primitives(seen->object, tell_field, &(Owner){walk, seen});
    if (walk->aborted)
        return;
    if (callbacks->string_primitive_value_callback && class == KNOWN_LOADED_CLASS("java/lang/String"))
        tell_string(walk, seen);
    else if (callbacks->array_primitive_value_callback && class->layout.kind == GC_PRIMITIVE_ARRAY)
        obey(walk, seen,
             callbacks->array_primitive_value_callback(seen->class_tag, seen->size_bytes, &seen->tag,
                                                       seen->length,
                                                       (jvmtiPrimitiveType) class->component->primitive,
                                                       array_data(seen->object), walk->user_data));
}

/* Every object */

static void tell_object(Ref object, void *context)
{
    Walk *walk = context;
    Seen seen = see(walk, object);
    if (!is_wanted(walk, &seen))
        return;
    if (walk->on_object)
        obey_old(walk, &seen, walk->on_object(seen.class_tag, seen.size_bytes, &seen.tag, walk->user_data));
    if (walk->callbacks.heap_iteration_callback)
        obey(walk, &seen,
             walk->callbacks.heap_iteration_callback(seen.class_tag, seen.size_bytes, &seen.tag, seen.length,
                                                     walk->user_data));
    tell_primitives(walk, &seen);
}

/* Following references */

static void reach(Walk *walk, Ref object)
{
    if (seen_set_add(walk->seen, object))
        VECTOR_PUSH(&walk->pending, object);
}

static bool is_on_stack(const HeapEdge *edge)
{
    return edge->kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL || edge->kind == JVMTI_HEAP_REFERENCE_JNI_LOCAL;
}

static bool has_index(const HeapEdge *edge)
{
    return edge->kind == JVMTI_HEAP_REFERENCE_FIELD || edge->kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD ||
           edge->kind == JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT ||
           edge->kind == JVMTI_HEAP_REFERENCE_CONSTANT_POOL;
}

static bool tell_edge(Walk *walk, const HeapEdge *edge, Seen *seen)
{
    if (!walk->callbacks.heap_reference_callback || !is_wanted(walk, seen))
        return true;
    Seen other = edge->referrer ? see(walk, edge->referrer) : (Seen){0};
    jlong *referrer_tag = !edge->referrer ? NULL : edge->referrer == edge->object ? &seen->tag : &other.tag;
    jint control = walk->callbacks.heap_reference_callback(
        edge->kind, has_index(edge) || is_on_stack(edge) ? &edge->info : NULL, seen->class_tag,
        other.class_tag, seen->size_bytes, &seen->tag, referrer_tag, seen->length, walk->user_data);
    keep_tag(walk, &other);
    return obey(walk, seen, control);
}

/* The kinds of roots come in the same order in both versions, and so do the others. */
static bool tell_old_edge(Walk *walk, const HeapEdge *edge, Seen *seen)
{
    jvmtiHeapRootKind root_kind = edge->kind - JVMTI_HEAP_REFERENCE_JNI_GLOBAL + JVMTI_HEAP_ROOT_JNI_GLOBAL;
    const jvmtiHeapReferenceInfoStackLocal *local = &edge->info.stack_local;
    jvmtiIterationControl control = JVMTI_ITERATION_CONTINUE;
    if (edge->referrer)
        control = walk->on_reference(edge->kind == JVMTI_HEAP_REFERENCE_SUPERCLASS
                                         ? JVMTI_REFERENCE_CLASS
                                         : (jvmtiObjectReferenceKind)edge->kind,
                                     seen->class_tag, seen->size_bytes, &seen->tag,
                                     tag_get(walk->reader, walk->environment, edge->referrer),
                                     has_index(edge) ? edge->info.field.index : -1, walk->user_data);
    else if (is_on_stack(edge) && walk->on_stack_root)
        control = walk->on_stack_root(root_kind, seen->class_tag, seen->size_bytes, &seen->tag,
                                      local->thread_tag, local->depth, local->method,
                                      edge->kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL ? local->slot : -1,
                                      walk->user_data);
    else if (!is_on_stack(edge) && walk->on_root)
        control = walk->on_root(root_kind, seen->class_tag, seen->size_bytes, &seen->tag, walk->user_data);
    return obey_old(walk, seen, control) && walk->on_reference;
}

static void follow_edge(HeapEdge *edge, void *context)
{
    Walk *walk = context;
    if (walk->aborted)
        return;
    if (is_on_stack(edge))
        edge->info.stack_local.thread_tag = tag_get(walk->reader, walk->environment, edge->thread);
    Seen seen = see(walk, edge->object);
    bool is_old = walk->on_root || walk->on_stack_root || walk->on_reference;
    if (is_old ? tell_old_edge(walk, edge, &seen) : tell_edge(walk, edge, &seen))
        reach(walk, edge->object);
}

static void follow(Walk *walk, Ref start)
{
    walk->seen = seen_set_new();
    if (start)
        reach(walk, start);
    else
        graph_visit_roots(walk->reader, follow_edge, walk);
    while (walk->pending.count > 0 && !walk->aborted) {
        Ref object = VECTOR_POP(&walk->pending);
        graph_visit_edges(walk->reader, object, follow_edge, walk);
        Seen seen = see(walk, object);
        if (is_wanted(walk, &seen))
            tell_primitives(walk, &seen);
    }
    free(walk->pending.items);
    seen_set_free(walk->seen);
}

/* `class` and `start` may be null. */
static jvmtiError run(jvmtiEnv *env, Walk walk, jclass class, bool follows, jobject start)
{
    JVMTI_REQUIRE(jvmti_phase == JVMTI_PHASE_LIVE, WRONG_PHASE);
    JVMTI_ENTER();
    JVMTI_NEEDS(can_tag_objects);
    walk.reader = t;
    walk.environment = environment_of(env);
    walk.class = class ? jvmti_class_of(t, class) : NULL;
    JVMTI_REQUIRE(walk.class || !class, INVALID_CLASS);
    JVMTI_REQUIRE(!start || jni_ref(t, start), INVALID_OBJECT);
    heap_events_expect_tags(t, walk.environment);
    threads_stop(t);
    if (!follows)
        heap_visit_reachable(t, tell_object, &walk);
    else if (!start || jni_ref(t, start))
        follow(&walk, jni_ref(t, start));
    gc_world_resume(&t->mutator);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(FollowReferences, jint filter, jclass class, jobject start,
               const jvmtiHeapCallbacks *callbacks, const void *user_data)
{
    JVMTI_REQUIRE(callbacks, NULL_POINTER);
    return run(env, (Walk){.user_data = (void *)user_data, .filter = filter, .callbacks = *callbacks}, class,
               true, start);
}

JVMTI_FUNCTION(IterateThroughHeap, jint filter, jclass class, const jvmtiHeapCallbacks *callbacks,
               const void *user_data)
{
    JVMTI_REQUIRE(callbacks, NULL_POINTER);
    return run(env, (Walk){.user_data = (void *)user_data, .filter = filter, .callbacks = *callbacks}, class,
               false, NULL);
}

JVMTI_FUNCTION(IterateOverObjectsReachableFromObject, jobject start,
               jvmtiObjectReferenceCallback on_reference, const void *user_data)
{
    JVMTI_REQUIRE(start, INVALID_OBJECT);
    JVMTI_REQUIRE(on_reference, NULL_POINTER);
    return run(env, (Walk){.user_data = (void *)user_data, .on_reference = on_reference}, NULL, true, start);
}

JVMTI_FUNCTION(IterateOverReachableObjects, jvmtiHeapRootCallback on_root,
               jvmtiStackReferenceCallback on_stack_root, jvmtiObjectReferenceCallback on_reference,
               const void *user_data)
{
    Walk walk = {.user_data = (void *)user_data,
                 .on_root = on_root,
                 .on_stack_root = on_stack_root,
                 .on_reference = on_reference};
    return run(env, walk, NULL, true, NULL);
}

static jvmtiError iterate_old(jvmtiEnv *env, jclass class, jvmtiHeapObjectFilter filter,
                              jvmtiHeapObjectCallback on_object, const void *user_data)
{
    JVMTI_REQUIRE(filter >= JVMTI_HEAP_OBJECT_TAGGED && filter <= JVMTI_HEAP_OBJECT_EITHER, ILLEGAL_ARGUMENT);
    JVMTI_REQUIRE(on_object, NULL_POINTER);
    Walk walk = {.user_data = (void *)user_data, .with_subtypes = true, .on_object = on_object};
    if (filter != JVMTI_HEAP_OBJECT_EITHER)
        walk.filter =
            filter == JVMTI_HEAP_OBJECT_TAGGED ? JVMTI_HEAP_FILTER_UNTAGGED : JVMTI_HEAP_FILTER_TAGGED;
    return run(env, walk, class, false, NULL);
}

JVMTI_FUNCTION(IterateOverHeap, jvmtiHeapObjectFilter filter, jvmtiHeapObjectCallback on_object,
               const void *user_data)
{
    return iterate_old(env, NULL, filter, on_object, user_data);
}

JVMTI_FUNCTION(IterateOverInstancesOfClass, jclass class, jvmtiHeapObjectFilter filter,
               jvmtiHeapObjectCallback on_object, const void *user_data)
{
    JVMTI_REQUIRE(class, INVALID_CLASS);
    return iterate_old(env, class, filter, on_object, user_data);
}
