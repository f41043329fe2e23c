/* java.security.AccessController: the protection domains of the calling stack. */
#include "runtime/frames/stack_walk.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/native/builtin.h"

#define CONTROLLER "java/security/AccessController"
#define CONTEXT "java/security/AccessControlContext"

/* The arguments of AccessController.executePrivileged. */
enum {
    CONTEXT_ARGUMENT = 1,
    CALLER_ARGUMENT = 2,
};

typedef struct {
    uint32_t domain_count;
    bool privileged;        /* The walk ended at a doPrivileged. */
    Ref privileged_context; /* The context given to it, if any. */
} StackContext;

/* Walks as far as the innermost doPrivileged, whose caller counts as the last frame. Counts the domains, less
 * the system's and immediate repeats, and stores them in `domains` unless it is null. Does not collect. */
static StackContext walk_domains(Thread *t, Ref domains)
{
    const Class *controller = KNOWN_LOADED_CLASS(CONTROLLER);
    StackContext context = {0};
    Ref previous = REF_NULL;
    for (StackWalk walk = stack_walk_begin(t); !context.privileged && stack_walk_next(&walk);) {
        const Class *class = walk.method->holder;
        if (class == controller && walk.method->name == SYMBOL("executePrivileged")) {
            context.privileged = true;
            context.privileged_context = stack_walk_argument(&walk, CONTEXT_ARGUMENT);
            Ref caller = stack_walk_argument(&walk, CALLER_ARGUMENT);
            if (caller)
                class = mirror_class(caller);
        }
        Ref domain = reflect_protection_domain(class);
        if (!domain || domain == previous)
            continue;
        if (domains)
            array_set_ref(t, domains, (int32_t)context.domain_count, domain);
        context.domain_count++;
        previous = domain;
    }
    return context;
}

/* Null stands for privileged system code. */
BUILTIN(get_stack_context)
{
    StackContext stack = walk_domains(t, REF_NULL);
    if (stack.domain_count == 0 && stack.privileged && !stack.privileged_context)
        return reflect_return(t, result, REF_NULL);
    Handle privileged_context = handle_new(t, stack.privileged_context);
    Handle context = handle_new(t, reflect_new_object(t, KNOWN_CLASS(t, CONTEXT)));
    if (!*context)
        return false;
    OBJECT_FIELD(bool, *context, KNOWN_OFFSET(CONTEXT, "isPrivileged")) = stack.privileged;
    OBJECT_FIELD(bool, *context, KNOWN_OFFSET(CONTEXT, "isAuthorized")) = true;
    object_set_ref(t, *context, KNOWN_OFFSET(CONTEXT, "privilegedContext"), *privileged_context);
    if (stack.domain_count > 0) {
        Ref domains =
            reflect_new_array(t, KNOWN_CLASS(t, "[Ljava/security/ProtectionDomain;"), stack.domain_count);
        if (!domains)
            return false;
        walk_domains(t, domains);
        object_set_ref(t, *context, KNOWN_OFFSET(CONTEXT, "context"), domains);
    }
    return reflect_return(t, result, *context);
}

BUILTIN(get_inherited_context)
{
    result->ref =
        object_get_ref(t->object, KNOWN_OFFSET("java/lang/Thread", "inheritedAccessControlContext"));
    return true;
}

/* The call is all that matters: it keeps its argument live in the caller's frame. */
BUILTIN(ensure_materialized)
{
    return true;
}

const BuiltinEntry access_controller_builtins[] = {
    {CONTROLLER, "getStackAccessControlContext", NULL, get_stack_context},
    {CONTROLLER, "getInheritedAccessControlContext", NULL, get_inherited_context},
    {CONTROLLER, "ensureMaterializedForStackWalk", NULL, ensure_materialized},
    {NULL},
};
