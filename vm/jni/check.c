#include "vm/jni/check.h"

#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/classes/code.h"
#include "runtime/frames/stack_walk.h"
#include "runtime/objects/known.h"
#include "vm/jni/jni_functions.h"
#include "vm/native/native_frame.h"

#define BAD_REFERENCE "Bad global or local ref passed to JNI"
#define GUARD_BYTES 32
#define GUARD_VALUE 0xab

typedef struct {
    void *copy;
    size_t size_bytes;
    const char *kind;
    _Alignas(max_align_t) uint8_t guarded[]; /* A guard, the contents, another guard. */
} Loan;

/* Search trees of addresses. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *deleted_references, *lent_contents;

static _Thread_local int critical_depth;
static _Thread_local const char *last_java_call;
static _Thread_local bool owes_inquiry_outside_methods;

static int compare_addresses(const void *first, const void *second)
{
    return ((uintptr_t)first > (uintptr_t)second) - ((uintptr_t)first < (uintptr_t)second);
}

static void set_member(void **tree, const void *address, bool member)
{
    pthread_mutex_lock(&lock);
    if (member)
        tsearch(address, tree, compare_addresses);
    else
        tdelete(address, tree, compare_addresses);
    pthread_mutex_unlock(&lock);
}

static bool is_member(void **tree, const void *address)
{
    pthread_mutex_lock(&lock);
    bool found = tfind(address, tree, compare_addresses);
    pthread_mutex_unlock(&lock);
    return found;
}

static void warn(const Thread *t, const char *heading, const char *message)
{
    printf("%s in native method: %s\n", heading, message);
    for (StackWalk walk = t ? stack_walk_begin(t) : (StackWalk){0}; t && stack_walk_next(&walk);)
        printf("\tat %s.%s\n", class_external_name(walk.method->holder), walk.method->name->text);
    fflush(stdout);
}

static _Noreturn void fail(const Thread *t, const char *message)
{
    warn(t, "FATAL ERROR", message);
    abort();
}

static void require(const Thread *t, bool condition, const char *message)
{
    if (!condition)
        fail(t, message);
}

/* The debt ends with the native method, whose caller sees any exception. */
static bool *owes_inquiry(const Thread *t)
{
    NativeFrame *frame = t->native_stack.top;
    while (frame && frame->kind != FRAME_OF_METHOD)
        frame = frame->previous;
    return frame ? &frame->owes_inquiry : &owes_inquiry_outside_methods;
}

void check_expect_inquiry(JNIEnv *env, const char *function)
{
    *owes_inquiry(jni_thread(env)) = function;
    if (function)
        last_java_call = function;
}

void check_count_critical(int change)
{
    critical_depth += change;
}

static void check_no_exception(Thread *t)
{
    if (t->exception)
        warn(t, "WARNING", "JNI call made with exception pending");
    if (!*owes_inquiry(t))
        return;
    AUTO_FREE char *message =
        xasprintf("JNI call made without checking exceptions when required to from %s", last_java_call);
    warn(t, "WARNING", message);
    *owes_inquiry(t) = false;
}

Thread *check_enter(JNIEnv *env, CheckAllows allows)
{
    Thread *t = thread_current();
    require(NULL, t, "Using JNIEnv in non-Java thread");
    thread_leave_native(t);
    require(t, env == jni_env(t), "Using JNIEnv in the wrong thread");
    if (critical_depth > 0 && !(allows & ALLOWS_CRITICAL)) {
        puts("Warning: Calling other JNI functions in the scope of Get/ReleasePrimitiveArrayCritical or "
             "Get/ReleaseStringCritical");
        fflush(stdout);
    }
    if (!(allows & ALLOWS_EXCEPTION))
        check_no_exception(t);
    return t;
}

/* References */

void check_note_deleted(jobject object, bool deleted)
{
    if (object)
        set_member(&deleted_references, object, deleted);
}

static bool lies_in(const void *address, const void *start, const void *end)
{
    return (uintptr_t)address >= (uintptr_t)start && (uintptr_t)address < (uintptr_t)end;
}

/* It is an entry of the handle stack, an argument of a native method, or a class's record of its mirror. */
static bool is_live_local(const Thread *t, const Ref *entry)
{
    const Value *frames_end = t->pc ? t->java_stack.fp + code_at(t->pc)->frame_slots : t->java_stack.base;
    return (handle_stack_holds(&t->handles, entry) || lies_in(entry, t->java_stack.base, frames_end) ||
            method_area_holds(entry)) &&
           *entry;
}

static bool is_live(Thread *t, jobject object)
{
    switch (jni_GetObjectRefType(jni_env(t), object)) {
    case JNILocalRefType:
        return is_live_local(t, (const Ref *)object);
    case JNIInvalidRefType:
        return false;
    default:
        return !is_member(&deleted_references, object);
    }
}

void check_reference_is_live(Thread *t, jobject object)
{
    require(t, !object || is_live(t, object), BAD_REFERENCE);
}

Ref check_reference(Thread *t, jobject object)
{
    check_reference_is_live(t, object);
    return jni_ref(t, object);
}

Ref check_object(Thread *t, jobject object)
{
    Ref ref = check_reference(t, object);
    require(t, ref, "Null object passed to JNI");
    return ref;
}

void check_reference_type(Thread *t, jobject object, jobjectRefType type)
{
    static const char *const messages[] = {
        [JNILocalRefType] = "Invalid local JNI handle passed to DeleteLocalRef",
        [JNIGlobalRefType] = "Invalid global JNI handle passed to DeleteGlobalRef",
        [JNIWeakGlobalRefType] = "Invalid weak global JNI handle passed to DeleteWeakGlobalRef",
    };
    check_reference_is_live(t, object);
    require(t, !object || jni_GetObjectRefType(jni_env(t), object) == type, messages[type]);
}

Class *check_mirror(Thread *t, jclass class, bool may_be_primitive)
{
    Ref mirror = check_reference(t, class);
    require(t, mirror, BAD_REFERENCE);
    require(t,
            object_class(mirror) == KNOWN_LOADED_CLASS("java/lang/Class") &&
                (may_be_primitive || !mirror_class(mirror)->primitive),
            "JNI received a class argument that is not a class");
    return mirror_class(mirror);
}

void check_throwable_class(Thread *t, const Class *class)
{
    const Class *throwable = KNOWN_LOADED_CLASS("java/lang/Throwable");
    require(t, throwable && class_is_subtype(class, throwable),
            "JNI Throw or ThrowNew received a class argument that is not a Throwable or Throwable subclass");
}

void check_string(Thread *t, jstring string)
{
    Ref ref = check_reference(t, string);
    require(t, ref && object_class(ref) == KNOWN_LOADED_CLASS("java/lang/String"),
            "JNI string operation received a non-string");
}

Ref check_array(Thread *t, jarray array)
{
    Ref ref = check_reference(t, array);
    require(t, ref && class_is_array(object_class(ref)), "Non-array passed to JNI array operations");
    return ref;
}

Ref check_primitive_array(Thread *t, jarray array)
{
    Ref ref = check_array(t, array);
    require(t, object_class(ref)->component->primitive,
            "Primitive type array expected but not received for JNI array operation");
    return ref;
}

Ref check_array_of(Thread *t, jarray array, BasicType element)
{
    Ref ref = element == TYPE_REF ? check_array(t, array) : check_primitive_array(t, array);
    require(t, class_basic_type(object_class(ref)->component) == element,
            element == TYPE_REF ? "Object array expected but not received for JNI array operation"
                                : "Array element type mismatch in JNI");
    return ref;
}

/* Members */

void check_instance_field(Thread *t, jobject object, jfieldID id, BasicType type)
{
    const Field *field = (const Field *)id;
    require(t, field, "Wrong field ID passed to JNI");
    require(t, !(field->access & ACC_STATIC), "Static field ID passed to JNI");
    require(t, object_is_instance(check_object(t, object), field->holder), "Wrong field ID passed to JNI");
    require(t, field->type == type, "Field type (instance) mismatch in JNI get/set field operations");
}

void check_static_field(Thread *t, jclass class, jfieldID id, BasicType type)
{
    const Field *field = (const Field *)id;
    const Class *named = check_mirror(t, class, false);
    require(t, field && field->access & ACC_STATIC, "Non-static field ID passed to JNI");
    require(t, class_is_subtype(named, field->holder), "Wrong static field ID passed to JNI");
    require(t, field->type == type, "Field type (static) mismatch in JNI get/set field operations");
}

static void check_method(Thread *t, const Class *class, jmethodID id, bool is_static)
{
    const Method *method = (const Method *)id;
    require(t,
            method_area_holds(method) && class_is_subtype(class, method->holder) &&
                is_static == ((method->access & ACC_STATIC) != 0),
            "Wrong object class or methodID passed to JNI call");
}

void check_instance_call(Thread *t, jobject object, jmethodID id)
{
    check_method(t, object_class(check_object(t, object)), id, false);
}

void check_class_call(Thread *t, jclass class, jmethodID id, bool is_static)
{
    check_method(t, check_mirror(t, class, false), id, is_static);
}

static jvalue take_argument(BasicType type, va_list *list)
{
    switch (type) {
    case TYPE_BOOLEAN:
    case TYPE_BYTE:
        return (jvalue){.b = (jbyte)va_arg(*list, jint)};
    case TYPE_CHAR:
    case TYPE_SHORT:
        return (jvalue){.s = (jshort)va_arg(*list, jint)};
    case TYPE_INT:
        return (jvalue){.i = va_arg(*list, jint)};
    case TYPE_LONG:
        return (jvalue){.j = va_arg(*list, jlong)};
    case TYPE_FLOAT:
        return (jvalue){.f = (jfloat)va_arg(*list, jdouble)};
    case TYPE_DOUBLE:
        return (jvalue){.d = va_arg(*list, jdouble)};
    default:
        return (jvalue){.l = va_arg(*list, jobject)};
    }
}

void check_arguments_in_list(Thread *t, jmethodID id, va_list list, jvalue *array)
{
    va_list copy;
    va_copy(copy, list);
    jvalue *next = array;
    for (const char *p = ((const Method *)id)->descriptor->text + 1; *p != ')'; p = descriptor_skip(p))
        *next++ = take_argument(descriptor_type(p), &copy);
    va_end(copy);
    check_arguments_in_array(t, id, array);
}

void check_arguments_in_array(Thread *t, jmethodID id, const jvalue *array)
{
    for (const char *p = ((const Method *)id)->descriptor->text + 1; *p != ')';
         p = descriptor_skip(p), array++)
        if (descriptor_type(p) == TYPE_REF)
            check_reference(t, array->l);
}

/* Copies */

void *check_lend(void *copy, size_t size_bytes, const char *kind)
{
    if (!copy)
        return NULL;
    size_t guarded_bytes = GUARD_BYTES + size_bytes + GUARD_BYTES;
    Loan *loan = xmalloc(sizeof *loan + guarded_bytes);
    *loan = (Loan){copy, size_bytes, kind};
    memset(loan->guarded, GUARD_VALUE, guarded_bytes);
    void *contents = memcpy(loan->guarded + GUARD_BYTES, copy, size_bytes);
    set_member(&lent_contents, contents, true);
    return contents;
}

static bool guards_are_whole(const Loan *loan)
{
    for (size_t i = 0; i < GUARD_BYTES; i++)
        if (loan->guarded[i] != GUARD_VALUE ||
            loan->guarded[GUARD_BYTES + loan->size_bytes + i] != GUARD_VALUE)
            return false;
    return true;
}

void *check_take_back(Thread *t, const void *lent, const char *kind, bool keep)
{
    Loan *loan = (Loan *)((uintptr_t)lent - GUARD_BYTES - offsetof(Loan, guarded));
    if (!is_member(&lent_contents, lent) || strcmp(loan->kind, kind) != 0)
        fail(t, xasprintf("%s: unrecognized elements", kind));
    if (!guards_are_whole(loan))
        fail(t, xasprintf("%s: failed bounds check", kind));
    void *copy = memcpy(loan->copy, lent, loan->size_bytes);
    if (!keep) {
        set_member(&lent_contents, lent, false);
        free(loan);
    }
    return copy;
}
