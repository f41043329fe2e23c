/* Resolution of MemberNames, and the other natives of MethodHandleNatives.
 *
 * A MemberName's `clazz` is its target's holder or a subclass of it, and so keeps the target alive. */
#include "vm/jdk/invoke/member_name.h"

#include <string.h>

#include "loader/construct/lookup.h"
#include "loader/link/link_class.h"
#include "loader/link/resolve.h"
#include "loader/parse/member_use.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "runtime/stacks/handle.h"
#include "vm/jdk/invoke/call_site.h"
#include "vm/jdk/invoke/linker.h"
#include "vm/jdk/invoke/signature.h"
#include "vm/jdk/reflect/member.h"

#define MEMBER_OFFSET(field) KNOWN_OFFSET("java/lang/invoke/MemberName", field)

/* MemberName.flags, above the modifiers. */
enum {
    MEMBER_IS_METHOD = 0x10000,
    MEMBER_IS_CONSTRUCTOR = 0x20000,
    MEMBER_IS_FIELD = 0x40000,
    MEMBER_CALLER_SENSITIVE = 0x100000,
    MEMBER_TRUSTED_FINAL = 0x200000,
    MEMBER_HIDDEN = 0x400000,
    MEMBER_USE_SHIFT = 24,
    MEMBER_USE_MASK = 0xf,
};

/* The mode of MethodHandles.publicLookup(), whose lookup class is arbitrary. */
#define LOOKUP_UNCONDITIONAL 0x20

static uint32_t member_flags(Ref member)
{
    return OBJECT_FIELD(uint32_t, member, MEMBER_OFFSET("flags"));
}

static MemberUse member_use(Ref member)
{
    return (MemberUse)(member_flags(member) >> MEMBER_USE_SHIFT & MEMBER_USE_MASK);
}

static void *member_target(Ref member)
{
    return OBJECT_FIELD(void *, member, MEMBER_OFFSET("vmTarget"));
}

Method *member_name_method(Ref member_name)
{
    return member_target(member_name);
}

static void member_set(Thread *t, Ref member, const Class *class, void *target, uint32_t flags, MemberUse use)
{
    OBJECT_FIELD(void *, member, MEMBER_OFFSET("vmTarget")) = target;
    OBJECT_FIELD(uint32_t, member, MEMBER_OFFSET("flags")) = flags | (uint32_t)use << MEMBER_USE_SHIFT;
    object_set_ref(t, member, MEMBER_OFFSET("clazz"), class->mirror);
}

static void member_set_field(Thread *t, Ref member, Field *field, bool writes)
{
    MemberUse reading = field->access & ACC_STATIC ? USE_GET_STATIC : USE_GET_FIELD;
    MemberUse writing = field->access & ACC_STATIC ? USE_PUT_STATIC : USE_PUT_FIELD;
    uint32_t flags = field->access | MEMBER_IS_FIELD;
    if (field_is_trusted_final(field))
        flags |= MEMBER_TRUSTED_FINAL;
    member_set(t, member, field->holder, field, flags, writes ? writing : reading);
}

/* A call that needs no selection is reported as special, which gives it the cheapest lambda form. */
static MemberUse cheapest_use(const Class *class, const Method *method, bool special)
{
    if (method->access & ACC_STATIC)
        return USE_INVOKE_STATIC;
    if (special || !method_can_be_overridden(method))
        return USE_INVOKE_SPECIAL;
    return class_is_interface(class) ? USE_INVOKE_INTERFACE : USE_INVOKE_VIRTUAL;
}

static uint32_t method_flags(const Method *method)
{
    uint32_t flags =
        method->access | (method->name == SYMBOL("<init>") ? MEMBER_IS_CONSTRUCTOR : MEMBER_IS_METHOD);
    return method->flags & METHOD_CALLER_SENSITIVE ? flags | MEMBER_CALLER_SENSITIVE : flags;
}

uint32_t member_name_method_flags(const Method *method)
{
    return method_flags(method) | (method->flags & METHOD_HIDDEN ? MEMBER_HIDDEN : 0);
}

static void member_set_method(Thread *t, Ref member, const Class *class, Method *method, bool special)
{
    uint32_t flags = method_flags(method);
    member_set(t, member, class, method, flags,
               cheapest_use(class, method, special || flags & MEMBER_IS_CONSTRUCTOR));
}

bool member_name_init_method(Thread *t, Handle member_name, Method *method)
{
    member_set_method(t, *member_name, method->holder, method, false);
    return true;
}

const Class *member_name_reported_class(const Class *named, const Method *method, MemberUse use)
{
    return use == USE_INVOKE_VIRTUAL && class_is_interface(method->holder) ? named : method->holder;
}

/* What an unresolved MemberName asks for. A symbol is null if no loaded class has a member that uses it. */
typedef struct {
    Class *class;
    const Symbol *name, *descriptor;
    MemberUse use;
} MemberQuery;

/* `type` is a Class or a MethodType. The caller frees the result, which is null if the MethodType's
 * constructor never ran. */
static char *descriptor_of(Ref type)
{
    Buffer text = {0};
    if (object_class(type) == KNOWN_LOADED_CLASS("java/lang/Class")) {
        signature_append_type(&text, mirror_class(type));
        return text.bytes;
    }
    Ref parameters = object_get_ref(type, KNOWN_OFFSET("java/lang/invoke/MethodType", "ptypes"));
    Ref result = object_get_ref(type, KNOWN_OFFSET("java/lang/invoke/MethodType", "rtype"));
    if (!parameters || !result)
        return NULL;
    buffer_append(&text, "(", 1);
    for (int32_t i = 0; i < array_length(parameters); i++)
        signature_append_type(&text, mirror_class(array_get_ref(parameters, i)));
    buffer_append(&text, ")", 1);
    signature_append_type(&text, mirror_class(result));
    return text.bytes;
}

/* The resolvers return false without an exception if there is no such member. */

static bool resolve_field_member(Thread *t, Handle member, const MemberQuery *request)
{
    /* Java checks access, and whether the field is static, on what it gets back. */
    Field *field = lookup_field(request->class, request->name, request->descriptor);
    if (!field)
        return false;
    member_set_field(t, *member, field, request->use == USE_PUT_FIELD || request->use == USE_PUT_STATIC);
    return true;
}

static bool resolve_method_member(Thread *t, Handle member, const MemberQuery *request, Class *caller)
{
    if (request->name == SYMBOL("<clinit>"))
        return false;
    Method *method =
        resolve_method_by_name(t, caller, request->class, request->name, request->descriptor, request->use);
    /* Java makes its own invokers for the polymorphic methods that are not linker primitives. */
    if (!method || (method->flags & METHOD_POLYMORPHIC))
        return false;
    member_set_method(t, *member, member_name_reported_class(request->class, method, request->use), method,
                      request->use == USE_INVOKE_SPECIAL);
    return true;
}

static bool resolve_linker_member(Thread *t, Handle member, const MemberQuery *request,
                                  const char *descriptor)
{
    const Method *declared = class_declared_method(request->class, request->name, NULL);
    Method *method = linker_method(t, declared, symbol_from(descriptor));
    return method && member_name_init_method(t, member, method);
}

static bool resolve_member(Thread *t, Handle member, const char *name, Class *caller, bool speculative)
{
    AUTO_FREE char *descriptor = descriptor_of(object_get_ref(*member, MEMBER_OFFSET("type")));
    if (!descriptor)
        return throw_null_pointer(t);
    AUTO_RELEASE const Symbol *known_name = symbol_hold(symbol_find(name, strlen(name)));
    AUTO_RELEASE const Symbol *known_descriptor = symbol_hold(symbol_find(descriptor, strlen(descriptor)));
    MemberQuery request = {
        .class = mirror_class(object_get_ref(*member, MEMBER_OFFSET("clazz"))),
        .name = known_name,
        .descriptor = known_descriptor,
        .use = member_use(*member),
    };
    if (request.class->primitive || !request.name || !class_link(t, request.class))
        return false;
    if (member_flags(*member) & MEMBER_IS_FIELD)
        return request.descriptor && resolve_field_member(t, member, &request);
    if (request.class == KNOWN_LOADED_CLASS("java/lang/invoke/MethodHandle") &&
        library_linker_named(request.name) != LINKER_NONE)
        return resolve_linker_member(t, member, &request, descriptor);
    /* The JDK probes for pregenerated lambda forms, so a speculative miss must not build an exception. */
    if (!request.descriptor ||
        (speculative && !lookup_method(request.class, request.name, request.descriptor)))
        return false;
    return resolve_method_member(t, member, &request, caller);
}

/* resolve(MemberName self, Class caller, int lookupMode, boolean speculative) */
BUILTIN(natives_resolve)
{
    Handle member = &args[0].ref;
    if (!member_target(*member)) {
        Class *caller = args[1].ref && args[2].i != LOOKUP_UNCONDITIONAL ? mirror_class(args[1].ref) : NULL;
        bool speculative = args[3].i;
        AUTO_FREE char *name = string_to_utf8(object_get_ref(*member, MEMBER_OFFSET("name")));
        if (!resolve_member(t, member, name, caller, speculative)) {
            if (speculative && (!t->exception || exception_is(t, "java/lang/LinkageError"))) {
                exception_take(t);
                result->ref = REF_NULL;
                return true;
            }
            if (t->exception)
                return false;
            bool is_field = member_flags(*member) & MEMBER_IS_FIELD;
            return throw_new(t, is_field ? "java/lang/NoSuchFieldError" : "java/lang/NoSuchMethodError", "%s",
                             name);
        }
    }
    result->ref = *member;
    return true;
}

/* init(MemberName self, Object reflectedMember). Java takes an untouched MemberName to mean that the method
 * is signature polymorphic. */
BUILTIN(natives_init)
{
    if (object_class(args[1].ref)->name == SYMBOL("java/lang/reflect/Field")) {
        Field *field = reflect_field_of(args[1].ref);
        if (!field)
            return throw_null_pointer(t);
        member_set_field(t, args[0].ref, field, false);
        return true;
    }
    Method *method = reflect_method_of(args[1].ref);
    if (!method)
        return throw_null_pointer(t);
    return (method->flags & METHOD_POLYMORPHIC) || member_name_init_method(t, &args[0].ref, method);
}

static bool fill_missing_text(Thread *t, Handle member, uint32_t offset, const Symbol *text)
{
    if (object_get_ref(*member, offset))
        return true;
    Ref string = string_intern_utf8(t, text->text, text->length);
    if (!string)
        return false;
    object_set_ref(t, *member, offset, string);
    return true;
}

static bool fill_missing(Thread *t, Handle member, const Class *class, const Symbol *name, const Symbol *type)
{
    if (!object_get_ref(*member, MEMBER_OFFSET("clazz")))
        object_set_ref(t, *member, MEMBER_OFFSET("clazz"), class->mirror);
    return fill_missing_text(t, member, MEMBER_OFFSET("name"), name) &&
           fill_missing_text(t, member, MEMBER_OFFSET("type"), type);
}

BUILTIN(natives_expand)
{
    Handle member = &args[0].ref;
    if (!member_target(*member))
        return throw_new(t, "java/lang/InternalError", "nothing to expand");
    if (member_flags(*member) & MEMBER_IS_FIELD) {
        const Field *field = member_target(*member);
        return fill_missing(t, member, field->holder, field->name, field->descriptor);
    }
    const Method *method = member_target(*member);
    return fill_missing(t, member, method->holder, method->name, method->descriptor);
}

static const Field *resolved_field(Thread *t, Ref member)
{
    const Field *field = member_flags(member) & MEMBER_IS_FIELD ? member_target(member) : NULL;
    if (!field)
        throw_new(t, "java/lang/InternalError", "not a resolved field");
    return field;
}

BUILTIN(natives_field_offset)
{
    const Field *field = resolved_field(t, args[0].ref);
    if (!field)
        return false;
    result->j = field->offset;
    return true;
}

BUILTIN(natives_static_field_base)
{
    const Field *field = resolved_field(t, args[0].ref);
    if (!field)
        return false;
    result->ref = field->holder->mirror;
    return true;
}

/* A field's offset, a selected method's place in its vtable or interface, or else -1. */
static int64_t member_index(Ref member)
{
    if (member_flags(member) & MEMBER_IS_FIELD)
        return ((const Field *)member_target(member))->offset;
    if (member_use(member) != USE_INVOKE_VIRTUAL && member_use(member) != USE_INVOKE_INTERFACE)
        return -1;
    const Method *method = member_target(member);
    return method->vtable_index != NO_VTABLE_INDEX ? method->vtable_index : method - method->holder->methods;
}

/* Serves the JDK's assertions: {index, a field's class or a method's MemberName}. */
BUILTIN(natives_get_member_info)
{
    Handle member = &args[0].ref;
    Class *array_class = KNOWN_CLASS(t, "[Ljava/lang/Object;");
    if (!array_class)
        return false;
    Handle index = handle_new(t, box_new(t, TYPE_LONG, (Value){.j = member_index(*member)}));
    Ref info = *index ? array_new(t, array_class, 2) : REF_NULL;
    if (!info)
        return false;
    bool is_field = member_flags(*member) & MEMBER_IS_FIELD;
    array_set_ref(t, info, 0, *index);
    array_set_ref(t, info, 1, is_field ? object_get_ref(*member, MEMBER_OFFSET("clazz")) : *member);
    result->ref = info;
    return true;
}

/* No code depends on a call site's target: every call reads it afresh. */
BUILTIN(natives_set_call_site_target)
{
    object_set_ref(t, args[0].ref, KNOWN_OFFSET("java/lang/invoke/CallSite", "target"), args[1].ref);
    cpu_full_fence();
    return true;
}

/* Leaving the name unset ends the list of constants that the VM offers for comparison. */
BUILTIN(natives_get_named_constant)
{
    result->i = 0;
    return true;
}

/* Only reflection and JNI reach the declared methods: the engine links every other call. */
static bool refuse_reflective_call(Thread *t, const char *name)
{
    return throw_new(t, "java/lang/UnsupportedOperationException",
                     "MethodHandle.%s cannot be invoked reflectively", name);
}

BUILTIN(handle_invoke)
{
    return refuse_reflective_call(t, "invoke");
}

BUILTIN(handle_invoke_exact)
{
    return refuse_reflective_call(t, "invokeExact");
}

#define NATIVES "java/lang/invoke/MethodHandleNatives"

const BuiltinEntry method_handle_builtins[] = {
    {NATIVES, "registerNatives", NULL, builtin_no_work},
    {NATIVES, "init", NULL, natives_init},
    {NATIVES, "expand", NULL, natives_expand},
    {NATIVES, "resolve", NULL, natives_resolve},
    {NATIVES, "objectFieldOffset", NULL, natives_field_offset},
    {NATIVES, "staticFieldOffset", NULL, natives_field_offset},
    {NATIVES, "staticFieldBase", NULL, natives_static_field_base},
    {NATIVES, "getMemberVMInfo", NULL, natives_get_member_info},
    {NATIVES, "setCallSiteTargetNormal", NULL, natives_set_call_site_target},
    {NATIVES, "setCallSiteTargetVolatile", NULL, natives_set_call_site_target},
    {NATIVES, "clearCallSiteContext", NULL, builtin_no_work},
    {NATIVES, "getNamedCon", NULL, natives_get_named_constant},
    {"java/lang/invoke/MethodHandle", "invoke", NULL, handle_invoke},
    {"java/lang/invoke/MethodHandle", "invokeExact", NULL, handle_invoke_exact},
    {NULL},
};
