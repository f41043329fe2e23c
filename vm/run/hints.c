#include "vm/run/hints.h"

#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/options/compile_commands.h"
#include "runtime/options/options.h"
#include "runtime/stacks/handle.h"

#define JMH_MODE_PROPERTY "jmh.compilerhints.mode"

static unsigned commands_for(const Method *method)
{
    return compile_commands_for(method->holder->name->text, method->name->text, method->descriptor->text);
}

/* As on HotSpot, the command does nothing to any other method, so it cannot change what a program means. */
static bool can_be_blackhole(const Method *method)
{
    return (method->access & (ACC_STATIC | ACC_SYNCHRONIZED)) == ACC_STATIC && method->code_attribute &&
           method->return_type == TYPE_VOID && method_body(method).length == 1;
}

bool hints_is_blackhole(const Method *method)
{
    return compile_commands_exist() && method->argument_count == 1 && can_be_blackhole(method) &&
           commands_for(method) & COMPILE_BLACKHOLE;
}

/* A call keeps any number of arguments. The JDK's own marks stand, since it may depend on them. */
static void obey_commands(Method *method)
{
    unsigned commands = commands_for(method);
    if (method->flags & (METHOD_FORCE_INLINE | METHOD_DONT_INLINE | METHOD_LAMBDA_FORM))
        return;
    if (commands & COMPILE_DONT_INLINE ||
        (commands & COMPILE_BLACKHOLE && method->argument_count > 1 && can_be_blackhole(method)))
        method->flags |= METHOD_DONT_INLINE;
    else if (commands & COMPILE_INLINE)
        method->flags |= METHOD_FORCE_INLINE;
}

/* JMH passes its commands only to VMs that it knows by name, unless this property, new in its 1.37, says
 * otherwise. A choice on the command line stands. */
static bool invite_jmh_commands(Thread *t)
{
    if (options_property(JMH_MODE_PROPERTY))
        return true;
    Method *set = KNOWN_METHOD(t, "java/lang/System", "setProperty",
                               "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;");
    HANDLE_SCOPE(t);
    Handle key = handle_new(t, set ? string_from_utf8(t, JMH_MODE_PROPERTY) : REF_NULL);
    Ref value = *key ? string_from_utf8(t, "FORCE_ON") : REF_NULL;
    /* A security manager may refuse, and JMH then says that it gives no hints. */
    if (value && !engine_invoke(t, set, (Value[]){{.ref = *key}, {.ref = value}}, NULL))
        exception_take(t);
    return value != REF_NULL;
}

/* Without its commands, JMH's blackhole lets an object escape only on a rare path. If that were inlined, the
 * object would not be made on the others. */
static void protect_jmh_blackhole(const Class *class)
{
    Method *consume = class_declared_method(class, SYMBOL("consume"), SYMBOL("(Ljava/lang/Object;)V"));
    if (consume && !(consume->flags & METHOD_FORCE_INLINE))
        consume->flags |= METHOD_DONT_INLINE;
}

bool hints_apply(Thread *t, Class *class)
{
    for (unsigned i = 0; compile_commands_exist() && i < class->method_count; i++)
        obey_commands(&class->methods[i]);
    if (class->name == SYMBOL("org/openjdk/jmh/infra/Blackhole"))
        protect_jmh_blackhole(class);
    return class->name != SYMBOL("org/openjdk/jmh/runner/CompilerHints") || invite_jmh_commands(t);
}
