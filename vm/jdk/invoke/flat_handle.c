/* The conversions call the same methods as the JDK's adapters do, so they throw the same exceptions. */
#include "vm/jdk/invoke/flat_handle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "loader/link/link_class.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "vm/jdk/invoke/conversion.h"
#include "vm/jdk/invoke/shared_methods.h"
#include "vm/jdk/invoke/signature.h"

#define METHOD_HANDLE "java/lang/invoke/MethodHandle"
#define DIRECT_HANDLE "java/lang/invoke/DirectMethodHandle"
/* The JDK's class that has fields for all that a flat handle holds. */
#define FLAT_HANDLE DIRECT_HANDLE "$Accessor"
#define LAMBDA_FORM "java/lang/invoke/LambdaForm"
#define MEMBER_NAME "java/lang/invoke/MemberName"
#define UNSAFE "jdk/internal/misc/Unsafe"
#define OBJECT "Ljava/lang/Object;"
#define CLASS "Ljava/lang/Class;"

/* As MethodHandleAccessorFactory.SPECIALIZED_PARAM_COUNT. */
#define MAX_UNSPREAD_ARGUMENTS 3
/* In a shape, a reference that needs no cast. */
#define ANY_OBJECT 'O'

typedef enum {
    CALLS_STATIC,
    CALLS_SPECIAL,
    CALLS_VIRTUAL,
    CONSTRUCTS,
    GETS,
    PUTS,
} Action;

/* All that the generated method depends on. */
typedef struct {
    Action action;
    bool is_static, is_volatile;
    bool initializes; /* The class was being initialised, so other threads must wait for that. */
    BasicType result;
    char parameters[MAX_ARGUMENTS + 1]; /* BasicTypes and ANY_OBJECT. A field has its type here. */
} Shape;

static char shape_letter(const Class *type)
{
    return type->name == SYMBOL("java/lang/Object") ? ANY_OBJECT : (char)class_basic_type(type);
}

static BasicType letter_type(char letter)
{
    return letter == ANY_OBJECT ? TYPE_REF : (BasicType)letter;
}

static void append_text(Buffer *descriptor, const char *text)
{
    buffer_append(descriptor, text, strlen(text));
}

static void append_erased(Buffer *descriptor, BasicType type)
{
    append_text(descriptor, type == TYPE_REF ? OBJECT : (char[]){(char)type, 0});
}

static void emit_member(ClassWriter *w)
{
    emit_load(w, TYPE_REF, 0);
    emit_field_op(w, BC_GETFIELD, DIRECT_HANDLE, "member", "L" MEMBER_NAME ";");
}

static void emit_holder(ClassWriter *w)
{
    emit_member(w);
    emit_field_op(w, BC_GETFIELD, MEMBER_NAME, "clazz", CLASS);
}

static void emit_unsafe(ClassWriter *w)
{
    emit_call(w, BC_INVOKESTATIC, UNSAFE, "getUnsafe", "()L" UNSAFE ";");
}

/* Takes a Class and an object. */
static void emit_cast(ClassWriter *w)
{
    emit_call(w, BC_INVOKEVIRTUAL, "java/lang/Class", "cast", "(" OBJECT ")" OBJECT);
}

static void emit_unboxing(ClassWriter *w, BasicType type)
{
    AUTO_FREE char *name = xasprintf("unbox%s", strrchr(wrapper_of_type(type)->class_name, '/') + 1);
    AUTO_FREE char *descriptor = xasprintf("(" OBJECT "Z)%c", type);
    emit_op(w, BC_ICONST_0); /* Widen, but do not narrow. */
    emit_call(w, BC_INVOKESTATIC, "sun/invoke/util/ValueConversions", name, descriptor);
}

/* `slot` is that of the first argument, or of their array. */
static void emit_argument(ClassWriter *w, const Shape *shape, unsigned slot, unsigned index)
{
    char letter = shape->parameters[index];
    if (letter == TYPE_REF) {
        emit_member(w);
        emit_field_op(w, BC_GETFIELD, MEMBER_NAME, "type", OBJECT);
        emit_class_op(w, BC_CHECKCAST, "[" CLASS);
        emit_int(w, (int16_t)index);
        emit_op(w, BC_AALOAD);
    }
    if (strlen(shape->parameters) > MAX_UNSPREAD_ARGUMENTS) {
        emit_load(w, TYPE_REF, slot);
        emit_int(w, (int16_t)index);
        emit_op(w, BC_AALOAD);
    } else {
        emit_load(w, TYPE_REF, slot + index);
    }
    if (letter == TYPE_REF)
        emit_cast(w);
    else if (letter != ANY_OBJECT)
        emit_unboxing(w, (BasicType)letter);
}

/* The receiver, if any, is on the stack. */
static void emit_linked_call(ClassWriter *w, const Shape *shape)
{
    Buffer descriptor = {0};
    append_text(&descriptor, shape->action == CALLS_STATIC ? "(" : "(" OBJECT);
    for (unsigned i = 0; shape->parameters[i]; i++) {
        emit_argument(w, shape, shape->action == CONSTRUCTS ? 1 : 2, i);
        append_erased(&descriptor, letter_type(shape->parameters[i]));
    }
    emit_member(w);
    append_text(&descriptor, "L" MEMBER_NAME ";)");
    append_erased(&descriptor, shape->result);
    const char *linker = shape->action == CALLS_STATIC    ? "linkToStatic"
                         : shape->action == CALLS_VIRTUAL ? "linkToVirtual"
                                                          : "linkToSpecial";
    emit_call(w, BC_INVOKESTATIC, METHOD_HANDLE, linker, descriptor.bytes);
    free(descriptor.bytes);
}

static void emit_call_body(ClassWriter *w, const Shape *shape)
{
    if (shape->action == CONSTRUCTS) {
        emit_unsafe(w);
        emit_holder(w);
        emit_call(w, BC_INVOKEVIRTUAL, UNSAFE, "allocateInstance", "(" CLASS ")" OBJECT);
        emit_op(w, BC_DUP);
    } else if (shape->action != CALLS_STATIC) {
        emit_load(w, TYPE_REF, 1);
    }
    emit_linked_call(w, shape);
    if (shape->result != TYPE_VOID)
        conversion_emit_box(w, shape->result);
    else if (shape->action != CONSTRUCTS)
        emit_op(w, BC_ACONST_NULL);
    emit_return(w, TYPE_REF);
}

/* As the methods of Unsafe name it. */
static const char *unsafe_type_name(BasicType type)
{
    return type == TYPE_REF    ? "Reference"
           : type == TYPE_INT  ? "Int"
           : type == TYPE_CHAR ? "Char"
                               : strrchr(wrapper_of_type(type)->class_name, '/') + 1;
}

static void emit_field_body(ClassWriter *w, const Shape *shape)
{
    BasicType type = letter_type(shape->parameters[0]);
    emit_unsafe(w);
    emit_holder(w);
    if (!shape->is_static) {
        emit_load(w, TYPE_REF, 1);
        emit_cast(w);
        emit_call(w, BC_INVOKESTATIC, "java/util/Objects", "requireNonNull", "(" OBJECT ")" OBJECT);
    }
    emit_load(w, TYPE_REF, 0);
    emit_field_op(w, BC_GETFIELD, FLAT_HANDLE, "fieldOffset", "I");
    emit_op(w, BC_I2L);
    Buffer descriptor = {0};
    append_text(&descriptor, "(" OBJECT "J");
    if (shape->action == PUTS) {
        bool casts = shape->parameters[0] == TYPE_REF;
        if (casts) {
            emit_load(w, TYPE_REF, 0);
            emit_field_op(w, BC_GETFIELD, FLAT_HANDLE, "fieldType", CLASS);
        }
        emit_load(w, type, shape->is_static ? 1 : 2);
        if (casts)
            emit_cast(w);
        append_erased(&descriptor, type);
    }
    append_text(&descriptor, ")");
    append_erased(&descriptor, shape->result);
    AUTO_FREE char *name = xasprintf("%s%s%s", shape->action == PUTS ? "put" : "get", unsafe_type_name(type),
                                     shape->is_volatile ? "Volatile" : "");
    emit_call(w, BC_INVOKEVIRTUAL, UNSAFE, name, descriptor.bytes);
    free(descriptor.bytes);
    emit_return(w, shape->result);
}

static const Symbol *shape_descriptor(const Shape *shape)
{
    Buffer descriptor = {0};
    append_text(&descriptor, "(L" FLAT_HANDLE ";");
    bool accesses = shape->action == GETS || shape->action == PUTS;
    size_t count = strlen(shape->parameters);
    if (accesses ? !shape->is_static : shape->action != CONSTRUCTS)
        append_text(&descriptor, OBJECT);
    if (shape->action == PUTS)
        append_erased(&descriptor, letter_type(shape->parameters[0]));
    else if (count > MAX_UNSPREAD_ARGUMENTS)
        append_text(&descriptor, "[" OBJECT);
    else
        for (size_t i = 0; !accesses && i < count; i++)
            append_text(&descriptor, OBJECT);
    append_text(&descriptor, ")");
    append_erased(&descriptor, accesses ? shape->result : TYPE_REF);
    const Symbol *symbol = symbol_from(descriptor.bytes);
    free(descriptor.bytes);
    return symbol;
}

/* A boot class that may have instances. It need not be initialised: its static fields serve only its methods.
 */
static Class *linked_class(Thread *t, const Symbol *name)
{
    Class *class = loader_load_boot_class(t, name);
    return class && class_link(t, class) ? class : NULL;
}

static Method *method_of_shape(Thread *t, const Shape *shape)
{
    static const char *const verbs[] = {"callStatic", "callSpecial", "callVirtual",
                                        "construct",  "get",         "put"};
    AUTO_FREE char *name =
        xasprintf("%s%s%s_%s_%c", verbs[shape->action], shape->is_volatile ? "Volatile" : "",
                  shape->initializes ? "Init" : "", shape->parameters, shape->result);
    const Symbol *descriptor = shape_descriptor(shape);
    Method *method = shared_methods_find(symbol_from(name), descriptor);
    Class *host = method ? NULL : linked_class(t, SYMBOL(MEMBER_NAME));
    if (!host)
        return method;
    CLASS_WRITER(w, host, "$$Accessor");
    if (shape->initializes) {
        emit_unsafe(&w);
        emit_holder(&w);
        emit_call(&w, BC_INVOKEVIRTUAL, UNSAFE, "ensureClassInitialized", "(" CLASS ")V");
    }
    if (shape->action == GETS || shape->action == PUTS)
        emit_field_body(&w, shape);
    else
        emit_call_body(&w, shape);
    writer_add_method(&w, HELPER_ACCESS, name, descriptor->text);
    method = writer_define(t, &w);
    if (method) {
        /* As a lambda form, it is no caller, and may use what is private to ValueConversions. */
        method->flags |= METHOD_LAMBDA_FORM;
        method->holder->flags |= CLASS_MAGIC_ACCESSOR;
        shared_methods_add(method);
    }
    return method;
}

/* Null if an exception is pending, before or after. */
static Handle new_blank(Thread *t, const Symbol *class_name)
{
    Class *class = t->exception ? NULL : linked_class(t, class_name);
    return handle_new(t, class ? object_new(t, class) : REF_NULL);
}

/* Its member has `holder`, and for a call `target` and `*types`. */
static Ref new_handle(Thread *t, const Shape *shape, const Class *holder, Method *target, Handle types)
{
    HANDLE_SCOPE(t);
    Method *body = method_of_shape(t, shape);
    Handle entry = new_blank(t, SYMBOL(MEMBER_NAME)), form = new_blank(t, SYMBOL(LAMBDA_FORM));
    Handle member = new_blank(t, SYMBOL(MEMBER_NAME)), handle = new_blank(t, SYMBOL(FLAT_HANDLE));
    if (!*handle)
        return REF_NULL;
    OBJECT_FIELD(Method *, *entry, KNOWN_OFFSET(MEMBER_NAME, "vmTarget")) = body;
    object_set_ref(t, *form, KNOWN_OFFSET(LAMBDA_FORM, "vmentry"), *entry);
    object_set_ref(t, *handle, KNOWN_OFFSET(METHOD_HANDLE, "form"), *form);
    OBJECT_FIELD(Method *, *member, KNOWN_OFFSET(MEMBER_NAME, "vmTarget")) = target;
    object_set_ref(t, *member, KNOWN_OFFSET(MEMBER_NAME, "clazz"), holder->mirror);
    object_set_ref(t, *member, KNOWN_OFFSET(MEMBER_NAME, "type"), types ? *types : REF_NULL);
    object_set_ref(t, *handle, KNOWN_OFFSET(DIRECT_HANDLE, "member"), *member);
    return *handle;
}

Ref flat_handle_for_call(Thread *t, Method *method, Class *holder, Handle types)
{
    Shape shape = {.result = (BasicType)method->return_type};
    shape.action = method->access & ACC_STATIC        ? CALLS_STATIC
                   : method->name == SYMBOL("<init>") ? CONSTRUCTS
                   : method_can_be_overridden(method) ? CALLS_VIRTUAL
                                                      : CALLS_SPECIAL;
    shape.initializes = shape.action == CALLS_STATIC && !class_is_initialized(holder);
    for (int32_t i = 0; i < array_length(*types); i++)
        shape.parameters[i] = shape_letter(mirror_class(array_get_ref(*types, i)));
    return new_handle(t, &shape, holder, method, types);
}

Ref flat_handle_for_field(Thread *t, const Field *field, const Class *type, bool writes)
{
    Shape shape = {
        .action = writes ? PUTS : GETS,
        .is_static = field->access & ACC_STATIC,
        .is_volatile = field->access & ACC_VOLATILE,
        .initializes = field->access & ACC_STATIC && !class_is_initialized(field->holder),
        .result = writes ? TYPE_VOID : (BasicType)field->type,
        .parameters = {writes ? shape_letter(type) : (char)field->type},
    };
    Ref handle = new_handle(t, &shape, field->holder, NULL, NULL);
    if (handle) {
        object_set_ref(t, handle, KNOWN_OFFSET(FLAT_HANDLE, "fieldType"), type->mirror);
        OBJECT_FIELD(uint32_t, handle, KNOWN_OFFSET(FLAT_HANDLE, "fieldOffset")) = field->offset;
    }
    return handle;
}
