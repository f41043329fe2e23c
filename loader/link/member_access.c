#include "loader/link/member_access.h"

#include "loader/link/resolve.h"
#include "loader/load/class_access.h"
#include "loader/registry/linkage_errors.h"
#include "loader/registry/records.h"

static Class *validate_nest_host(Thread *t, Class *class)
{
    Span attribute = class_find_attribute(class, class->attributes, "NestHost");
    if (!attribute.bytes)
        return class;
    Class *host = resolve_class(t, class, read_u16(attribute.bytes));
    if (!host) {
        if (exception_is(t, "java/lang/VirtualMachineError"))
            return NULL;
        exception_take(t);
        return class;
    }
    bool is_member =
        host->package == class->package &&
        access_list_names(host, class_find_attribute(host, host->attributes, "NestMembers"), class);
    return is_member ? host : class;
}

Class *class_nest_host(Thread *t, Class *class)
{
    /* Pairs with the exchange below, so that the host is seen complete. */
    Class *known = atomic_load_explicit(&class->life->nest_host, memory_order_acquire);
    if (known)
        return known;
    Class *host = validate_nest_host(t, class);
    return !host || atomic_compare_exchange_strong(&class->life->nest_host, &known, host) ? host : known;
}

/* Returns false only with an exception pending. */
static bool decide_member_access(Thread *t, Class *from, const Class *named, Class *holder, uint16_t access,
                                 bool *granted)
{
    from = class_original(from);
    *granted = (access & ACC_PUBLIC) || from == holder || (from->flags & CLASS_MAGIC_ACCESSOR);
    if (*granted)
        return true;
    if (access & ACC_PRIVATE) {
        const Class *from_host = class_nest_host(t, from);
        const Class *holder_host = from_host ? class_nest_host(t, holder) : NULL;
        *granted = from_host == holder_host;
        return holder_host != NULL;
    }
    *granted = from->package == holder->package ||
               ((access & ACC_PROTECTED) && class_is_subtype(from, holder) &&
                ((access & ACC_STATIC) || class_is_subtype(from, named) || class_is_subtype(named, from)));
    return true;
}

static bool throw_member_refusal(Thread *t, const Class *from, const Class *holder, uint16_t access,
                                 const char *member)
{
    AUTO_FREE char *places = describe_places(from, holder);
    return throw_new(t, ILLEGAL_ACCESS_ERROR, "class %s tried to access %s%s%s%s (%s)",
                     class_external_name(from), access & ACC_ABSTRACT ? "abstract " : "",
                     access & ACC_PROTECTED ? "protected " : "", access & ACC_PRIVATE ? "private " : "",
                     member, places);
}

bool access_check_field(Thread *t, Class *from, const Class *named, const Field *field)
{
    bool granted = false;
    if (!decide_member_access(t, from, named, field->holder, field->access, &granted))
        return false;
    if (granted)
        return true;
    AUTO_FREE char *member = xasprintf("field %s.%s", class_external_name(field->holder), field->name->text);
    return throw_member_refusal(t, from, field->holder, field->access, member);
}

bool access_check_method(Thread *t, Class *from, const Class *named, const Method *method)
{
    bool granted = class_is_array(named) && method->name == SYMBOL("clone");
    if (!granted && !decide_member_access(t, from, named, method->holder, method->access, &granted))
        return false;
    if (granted)
        return true;
    AUTO_FREE char *name = method_external_name(method);
    AUTO_FREE char *member = xasprintf("method '%s'", name);
    return throw_member_refusal(t, from, method->holder, method->access, member);
}
