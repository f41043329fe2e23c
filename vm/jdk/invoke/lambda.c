/* Lambdas and method references. Each site gets a class with the members that LambdaMetafactory would give
 * it, and a helper method that is the site's target. The class is not verified, so the checks here, which are
 * the metafactory's, are what makes its code type-safe. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "loader/link/link_class.h"
#include "loader/link/resolve.h"
#include "loader/parse/member_use.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "runtime/objects/release.h"
#include "runtime/options/options.h"
#include "runtime/stacks/handle.h"
#include "vm/jdk/invoke/conversion.h"
#include "vm/jdk/invoke/member_name.h"
#include "vm/jdk/invoke/shortcut.h"
#include "vm/jdk/invoke/signature.h"

#define FACTORY_NAME "get$Lambda"
/* More markers or bridges than any compiler asks for. */
#define MAX_LISTED 64

/* Positions of the static arguments. */
enum {
    ARGUMENT_INTERFACE_TYPE,
    ARGUMENT_IMPLEMENTATION,
    ARGUMENT_INSTANTIATED_TYPE,
    ARGUMENT_FLAGS,
};

enum {
    FLAG_SERIALIZABLE = 1,
    FLAG_MARKERS = 2,
    FLAG_BRIDGES = 4,
};

/* Successive static arguments. */
typedef struct {
    unsigned first, count;
} ArgumentList;

typedef struct {
    bool serializable;
    ArgumentList markers, bridges;
} Extras;

typedef struct {
    const Bootstrap *site;
    Extras extras;
    const Symbol *interface_type, *instantiated_type;
    MemberUse use;
    Class *named; /* The class through which the implementation was named. */
    Method *method;
    LoadedSignature factory; /* From the captured values to the interface. */
    LoadedSignature
        implementation; /* As its method handle's type: a receiver comes first, a constructor returns. */
    LoadedSignature instantiated;
} Lambda;

static const Symbol *type_argument(const Bootstrap *site, unsigned position)
{
    uint16_t index = bootstrap_tagged_argument(site, position, POOL_METHOD_TYPE);
    return index ? entry_symbol(site->caller, index) : NULL;
}

static bool has_receiver(const Lambda *lambda)
{
    return lambda->use != USE_INVOKE_STATIC && lambda->use != USE_NEW_INVOKE_SPECIAL;
}

/* Whether a nestmate of the caller can make the same call with one instruction. */
static bool is_directly_callable(const Lambda *lambda)
{
    const Class *caller = class_original(lambda->site->caller);
    const Method *method = lambda->method;
    if (method->flags & METHOD_POLYMORPHIC)
        return false;
    if (lambda->use == USE_INVOKE_SPECIAL)
        return (method->access & ACC_PRIVATE) && method->holder == caller && lambda->named == caller;
    return !(method->access & ACC_PROTECTED) || method->holder->package == caller->package;
}

static bool resolve_implementation(Thread *t, Lambda *lambda)
{
    Class *caller = lambda->site->caller;
    uint16_t index = bootstrap_tagged_argument(lambda->site, ARGUMENT_IMPLEMENTATION, POOL_METHOD_HANDLE);
    if (!index)
        return false;
    HandleEntry entry = handle_entry_at(caller, index);
    if (entry.use < USE_INVOKE_VIRTUAL)
        return false;
    lambda->use = entry.use;
    lambda->named = resolve_class(t, caller, entry.member.owner);
    LoadedSignature *signature = &lambda->implementation;
    if (!lambda->named || !handle_entry_suits(caller, &entry, lambda->named) ||
        !signature_resolve(t, caller, entry.member.descriptor, signature) || !class_link(t, lambda->named))
        return false;
    lambda->method = resolve_method_by_name(t, caller, lambda->named, entry.member.name,
                                            entry.member.descriptor, entry.use);
    if (!lambda->method || !is_directly_callable(lambda) || signature->count == MAX_ARGUMENTS)
        return false;
    if (entry.use == USE_NEW_INVOKE_SPECIAL)
        signature->result = lambda->named;
    if (has_receiver(lambda)) {
        for (unsigned i = signature->count++; i > 0; i--)
            signature->parameters[i] = signature->parameters[i - 1];
        signature->parameters[0] = lambda->named;
    }
    return true;
}

/* Whether the captured values and then the instantiated type's parameters fit the implementation. */
static bool implementation_fits(Thread *t, const Lambda *lambda)
{
    const LoadedSignature *implementation = &lambda->implementation;
    unsigned captured = lambda->factory.count;
    if (implementation->count != captured + lambda->instantiated.count)
        return false;
    for (unsigned i = 0; i < implementation->count; i++) {
        const Class *wanted = implementation->parameters[i];
        const Class *given =
            i < captured ? lambda->factory.parameters[i] : lambda->instantiated.parameters[i - captured];
        if (i == 0 && has_receiver(lambda)) {
            if (!conversion_is_assignable(given, wanted))
                return false;
        } else if (i < captured ? given != wanted : !conversion_exists(t, given, wanted, false)) {
            return false;
        }
    }
    return lambda->instantiated.result->primitive == TYPE_VOID ||
           conversion_exists(t, implementation->result, lambda->instantiated.result, true);
}

static bool resolve_lambda(Thread *t, Lambda *lambda)
{
    const Bootstrap *site = lambda->site;
    lambda->interface_type = type_argument(site, ARGUMENT_INTERFACE_TYPE);
    lambda->instantiated_type = type_argument(site, ARGUMENT_INSTANTIATED_TYPE);
    return lambda->interface_type && lambda->instantiated_type &&
           signature_resolve(t, site->caller, site->descriptor, &lambda->factory) &&
           resolve_implementation(t, lambda) &&
           signature_resolve(t, site->caller, lambda->instantiated_type, &lambda->instantiated) &&
           implementation_fits(t, lambda);
}

static bool write_interfaces(Thread *t, ClassWriter *w, const Lambda *lambda)
{
    const Bootstrap *site = lambda->site;
    const Class *serializable = KNOWN_LOADED_CLASS("java/io/Serializable");
    bool inherits_serializable = false;
    for (unsigned i = 0; i <= lambda->extras.markers.count; i++) {
        const Class *interface = lambda->factory.result;
        if (i > 0)
            interface = resolve_class(t, site->caller,
                                      bootstrap_argument(site, lambda->extras.markers.first + i - 1));
        if (!interface || !class_is_interface(interface))
            return false;
        inherits_serializable |= class_is_subtype(interface, serializable);
        writer_add_interface(w, interface->name->text);
    }
    if (lambda->extras.serializable && !inherits_serializable)
        writer_add_interface(w, serializable->name->text);
    /* A class that is serializable by accident needs methods that refuse. */
    return lambda->extras.serializable || !inherits_serializable;
}

typedef struct {
    char name[sizeof "arg$4294967295"];
    char *descriptor; /* The caller frees it. */
} CaptureField;

static CaptureField capture_field(const Lambda *lambda, unsigned position)
{
    Buffer descriptor = {0};
    signature_append_type(&descriptor, lambda->factory.parameters[position]);
    CaptureField field = {.descriptor = descriptor.bytes};
    (void)snprintf(field.name, sizeof field.name, "arg$%u", position + 1);
    return field;
}

static void emit_load_capture(ClassWriter *w, const Lambda *lambda, unsigned position)
{
    CaptureField field = capture_field(lambda, position);
    emit_op(w, BC_ALOAD_0);
    emit_field_op(w, BC_GETFIELD, w->name, field.name, field.descriptor);
    free(field.descriptor);
}

/* The caller frees it. */
static char *constructor_descriptor(const Lambda *lambda)
{
    Buffer descriptor = {0};
    buffer_append(&descriptor, "(", 1);
    for (unsigned i = 0; i < lambda->factory.count; i++)
        signature_append_type(&descriptor, lambda->factory.parameters[i]);
    buffer_append(&descriptor, ")V", 2);
    return descriptor.bytes;
}

static void write_fields_and_constructor(ClassWriter *w, const Lambda *lambda, const char *descriptor)
{
    emit_op(w, BC_ALOAD_0);
    emit_call(w, BC_INVOKESPECIAL, "java/lang/Object", "<init>", "()V");
    for (unsigned i = 0, slot = 1; i < lambda->factory.count; i++) {
        CaptureField field = capture_field(lambda, i);
        writer_add_field(w, ACC_PRIVATE | ACC_FINAL, field.name, field.descriptor);
        emit_op(w, BC_ALOAD_0);
        slot = emit_load(w, descriptor_type(field.descriptor), slot);
        emit_field_op(w, BC_PUTFIELD, w->name, field.name, field.descriptor);
        free(field.descriptor);
    }
    emit_return(w, TYPE_VOID);
    writer_add_method(w, ACC_PRIVATE, "<init>", descriptor);
}

static void emit_implementation_call(ClassWriter *w, const Lambda *lambda)
{
    bool in_interface = class_is_interface(lambda->named);
    Bytecode op = in_interface ? BC_INVOKEINTERFACE : BC_INVOKEVIRTUAL;
    if (!has_receiver(lambda))
        op = lambda->use == USE_INVOKE_STATIC ? BC_INVOKESTATIC : BC_INVOKESPECIAL;
    (in_interface ? emit_interface_call : emit_call)(
        w, op, lambda->named->name->text, lambda->method->name->text, lambda->method->descriptor->text);
}

/* Writes the interface's method, or a bridge for it. */
static bool write_forwarder(Thread *t, ClassWriter *w, const Lambda *lambda, const Symbol *descriptor)
{
    const LoadedSignature *instantiated = &lambda->instantiated;
    LoadedSignature own;
    if (!signature_resolve(t, lambda->site->caller, descriptor, &own) || own.count != instantiated->count ||
        !conversion_exists(t, instantiated->result, own.result, false))
        return false;
    if (lambda->use == USE_NEW_INVOKE_SPECIAL) {
        emit_class_op(w, BC_NEW, lambda->named->name->text);
        emit_op(w, BC_DUP);
    }
    for (unsigned i = 0; i < lambda->factory.count; i++)
        emit_load_capture(w, lambda, i);
    for (unsigned i = 0, slot = 1; i < own.count; i++) {
        const Class *checked = instantiated->parameters[i];
        slot = emit_load(w, class_basic_type(own.parameters[i]), slot);
        if (!conversion_is_assignable(checked, own.parameters[i]) ||
            !conversion_emit(w, own.parameters[i], checked) ||
            !conversion_emit(w, checked, lambda->implementation.parameters[lambda->factory.count + i]))
            return false;
    }
    emit_implementation_call(w, lambda);
    if (!conversion_emit(w, lambda->implementation.result, own.result))
        return false;
    emit_return(w, class_basic_type(own.result));
    writer_add_method(w, ACC_PUBLIC, lambda->site->name->text, descriptor->text);
    return true;
}

static bool write_forwarders(Thread *t, ClassWriter *w, const Lambda *lambda)
{
    if (!write_forwarder(t, w, lambda, lambda->interface_type))
        return false;
    ArgumentList bridges = lambda->extras.bridges;
    for (unsigned i = bridges.first; i < bridges.first + bridges.count; i++) {
        const Symbol *bridge = type_argument(lambda->site, i);
        bool repeated = bridge == lambda->interface_type;
        for (unsigned earlier = bridges.first; earlier < i; earlier++)
            repeated |= bridge == type_argument(lambda->site, earlier);
        if (repeated || !write_forwarder(t, w, lambda, bridge))
            return false;
    }
    return true;
}

#define STRING "Ljava/lang/String;"

static void write_serial_form(ClassWriter *w, const Lambda *lambda)
{
    const Class *declaring = member_name_reported_class(lambda->named, lambda->method, lambda->use);
    /* A method of Object that is named through an interface is revealed as virtual. */
    bool of_object = lambda->use == USE_INVOKE_INTERFACE && !class_is_interface(declaring);
    emit_class_op(w, BC_NEW, "java/lang/invoke/SerializedLambda");
    emit_op(w, BC_DUP);
    emit_class_op(w, BC_LDC_W, lambda->site->caller->name->text);
    emit_string(w, lambda->factory.result->name->text);
    emit_string(w, lambda->site->name->text);
    emit_string(w, lambda->interface_type->text);
    emit_int(w, (int16_t)(of_object ? USE_INVOKE_VIRTUAL : lambda->use));
    emit_string(w, declaring->name->text);
    emit_string(w, lambda->method->name->text);
    emit_string(w, lambda->method->descriptor->text);
    emit_string(w, lambda->instantiated_type->text);
    emit_int(w, (int16_t)lambda->factory.count);
    emit_class_op(w, BC_ANEWARRAY, "java/lang/Object");
    for (unsigned i = 0; i < lambda->factory.count; i++) {
        emit_op(w, BC_DUP);
        emit_int(w, (int16_t)i);
        emit_load_capture(w, lambda, i);
        conversion_emit_box(w, class_basic_type(lambda->factory.parameters[i]));
        emit_op(w, BC_AASTORE);
    }
    emit_call(w, BC_INVOKESPECIAL, "java/lang/invoke/SerializedLambda", "<init>",
              "(Ljava/lang/Class;" STRING STRING STRING "I" STRING STRING STRING STRING
              "[Ljava/lang/Object;)V");
    emit_return(w, TYPE_REF);
    writer_add_method(w, ACC_PRIVATE | ACC_FINAL, "writeReplace", "()Ljava/lang/Object;");
}

/* With nothing captured, the factory returns its appendix, which is the class's one instance. */
static void write_factory(ClassWriter *w, const Lambda *lambda, const char *constructor)
{
    if (lambda->factory.count == 0) {
        emit_op(w, BC_ALOAD_0);
        emit_return(w, TYPE_REF);
        writer_add_method(w, HELPER_ACCESS, FACTORY_NAME, "(Ljava/lang/Object;)Ljava/lang/Object;");
        return;
    }
    emit_class_op(w, BC_NEW, w->name);
    emit_op(w, BC_DUP);
    for (unsigned i = 0, slot = 0; i < lambda->factory.count; i++)
        slot = emit_load(w, class_basic_type(lambda->factory.parameters[i]), slot);
    emit_call(w, BC_INVOKESPECIAL, w->name, "<init>", constructor);
    emit_return(w, TYPE_REF);
    writer_add_method(w, HELPER_ACCESS, FACTORY_NAME, lambda->site->descriptor->text);
}

static Method *define_factory(Thread *t, const Lambda *lambda)
{
    static atomic_uint class_count;
    AUTO_FREE char *suffix =
        release.numbers_lambdas
            ? xasprintf("$$Lambda$%u", atomic_fetch_add_explicit(&class_count, 1, memory_order_relaxed) + 1)
            : xstrdup("$$Lambda");
    AUTO_FREE char *constructor = constructor_descriptor(lambda);
    CLASS_WRITER(w, lambda->site->caller, suffix);
    write_fields_and_constructor(&w, lambda, constructor);
    if (!write_interfaces(t, &w, lambda) || !write_forwarders(t, &w, lambda))
        return NULL;
    if (lambda->extras.serializable)
        write_serial_form(&w, lambda);
    write_factory(&w, lambda, constructor);
    return writer_define(t, &w);
}

/* A hidden caller cannot be named; those method names would clash or need the constructor to run; and those
 * properties ask the JDK for more than a class. */
static bool is_ordinary(const Bootstrap *site)
{
    return !(site->caller->flags & CLASS_HIDDEN) && !strpbrk(site->name->text, "<>") &&
           site->name != SYMBOL(FACTORY_NAME) && site->name != SYMBOL("writeReplace") &&
           site->name != SYMBOL("finalize") && !options_property("jdk.internal.lambda.dumpProxyClasses") &&
           !options_property("jdk.internal.lambda.disableEagerInitialization");
}

static bool link_lambda(Thread *t, const Bootstrap *site, Extras extras, CallLink *link)
{
    HANDLE_SCOPE(t);
    Lambda lambda = {.site = site, .extras = extras};
    if (!is_ordinary(site) || !resolve_lambda(t, &lambda))
        return false;
    *link = (CallLink){.target = define_factory(t, &lambda)};
    if (!link->target || lambda.factory.count > 0)
        return link->target != NULL;
    Handle instance = handle_new(t, object_new(t, link->target->holder));
    link->appendix = *instance ? mirror_keep(t, site->caller, instance) : NULL;
    return link->appendix != NULL;
}

bool lambda_link(Thread *t, const Bootstrap *site, CallLink *link)
{
    return site->argument_count == ARGUMENT_FLAGS && link_lambda(t, site, (Extras){0}, link);
}

/* These two read the static arguments at `*position`, and step past them. */

static bool read_integer(const Bootstrap *site, unsigned *position, uint32_t *value)
{
    uint16_t index = bootstrap_tagged_argument(site, (*position)++, POOL_INTEGER);
    *value = index ? (uint32_t)pool_number(site->caller, index).i : 0;
    return index != 0;
}

static bool read_list(const Bootstrap *site, unsigned *position, PoolTag tag, ArgumentList *list)
{
    if (!read_integer(site, position, &list->count) || list->count > MAX_LISTED)
        return false;
    list->first = *position;
    for (unsigned i = 0; i < list->count; i++)
        if (!bootstrap_tagged_argument(site, (*position)++, tag))
            return false;
    return true;
}

bool lambda_link_alternate(Thread *t, const Bootstrap *site, CallLink *link)
{
    unsigned position = ARGUMENT_FLAGS;
    uint32_t flags;
    if (!read_integer(site, &position, &flags))
        return false;
    Extras extras = {.serializable = flags & FLAG_SERIALIZABLE};
    if ((flags & FLAG_MARKERS) && !read_list(site, &position, POOL_CLASS, &extras.markers))
        return false;
    if ((flags & FLAG_BRIDGES) && !read_list(site, &position, POOL_METHOD_TYPE, &extras.bridges))
        return false;
    return position == site->argument_count && link_lambda(t, site, extras, link);
}
