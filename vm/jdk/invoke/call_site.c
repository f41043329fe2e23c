/* Call sites. A resolved InvokeDynamic entry is the list of the outcomes of the instructions that use it. */
#include "vm/jdk/invoke/call_site.h"

#include <stdlib.h>
#include <string.h>

#include "loader/load/stock.h"
#include "loader/parse/member_use.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "vm/code/passes.h"
#include "vm/jdk/invoke/accessors.h"
#include "vm/jdk/invoke/constant.h"
#include "vm/jdk/invoke/linker.h"
#include "vm/jdk/invoke/member_name.h"
#include "vm/jdk/invoke/shortcut.h"

/* Never changes once it is in a list. */
typedef struct SiteOutcome {
    struct SiteOutcome *next;
    const Method *method; /* Null if the outcome serves every instruction that has none of its own. */
    uint32_t bci;
    CallLink link;
    RefSlot *failure; /* Null if the site was linked. */
} SiteOutcome;

typedef struct {
    const char *class_name, *name, *descriptor;
    bool (*link)(Thread *t, const Bootstrap *site, CallLink *link);
    bool shared;         /* No program can tell whether two instructions got the same link. */
    const char *helpers; /* The classes beside `class_name` whose work it does, as stock_covers takes them. */
} Shortcut;

#define LOOKUP_AND_NAME "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
#define METHOD_TYPE "Ljava/lang/invoke/MethodType;"
#define METHOD_HANDLE "Ljava/lang/invoke/MethodHandle;"
#define CALL_SITE "Ljava/lang/invoke/CallSite;"
#define LAMBDA_HELPERS                                                                                   \
    "java/lang/invoke/AbstractValidatingLambdaMetafactory java/lang/invoke/InnerClassLambdaMetafactory " \
    "java/lang/invoke/TypeConvertingMethodAdapter"
#define CONCAT_HELPERS "java/lang/StringConcatHelper jdk/internal/util/DecimalDigits"

/* Only the JDK defines classes in these packages, so their names identify them. */
static const Shortcut shortcuts[] = {
    {"java/lang/invoke/LambdaMetafactory", "metafactory",
     LOOKUP_AND_NAME METHOD_TYPE METHOD_TYPE METHOD_HANDLE METHOD_TYPE ")" CALL_SITE, lambda_link, false,
     LAMBDA_HELPERS},
    {"java/lang/invoke/LambdaMetafactory", "altMetafactory",
     LOOKUP_AND_NAME METHOD_TYPE "[Ljava/lang/Object;)" CALL_SITE, lambda_link_alternate, false,
     LAMBDA_HELPERS},
    {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
     LOOKUP_AND_NAME METHOD_TYPE "Ljava/lang/String;[Ljava/lang/Object;)" CALL_SITE,
     concat_link_with_constants, true, CONCAT_HELPERS},
    {"java/lang/invoke/StringConcatFactory", "makeConcat", LOOKUP_AND_NAME METHOD_TYPE ")" CALL_SITE,
     concat_link, true, CONCAT_HELPERS},
    {"java/lang/runtime/ObjectMethods", "bootstrap",
     LOOKUP_AND_NAME "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;[" METHOD_HANDLE
                     ")Ljava/lang/Object;",
     record_link, true, CONCAT_HELPERS " java/lang/invoke/StringConcatFactory"},
    {"java/lang/runtime/SwitchBootstraps", "typeSwitch",
     LOOKUP_AND_NAME METHOD_TYPE "[Ljava/lang/Object;)" CALL_SITE, type_switch_link, true},
    {"java/lang/runtime/SwitchBootstraps", "enumSwitch",
     LOOKUP_AND_NAME METHOD_TYPE "[Ljava/lang/Object;)" CALL_SITE, enum_switch_link, true},
};

static const Shortcut *shortcut_for(const Bootstrap *site)
{
    HandleEntry method = handle_entry_at(site->caller, site->method_index);
    if (method.use != USE_INVOKE_STATIC || pool_tag(site->caller, method.member_index) != POOL_METHODREF ||
        !passes.on[PASS_INDY])
        return NULL;
    const Symbol *class_name = pool_class_name(site->caller, method.member.owner);
    for (const Shortcut *shortcut = shortcuts; shortcut < shortcuts + COUNT_OF(shortcuts); shortcut++)
        if (strcmp(shortcut->name, method.member.name->text) == 0 &&
            strcmp(shortcut->class_name, class_name->text) == 0 &&
            strcmp(shortcut->descriptor, method.member.descriptor->text) == 0)
            return shortcut;
    return NULL;
}

/* Takes the MemberName that an upcall returned, and the array in which it left the appendix. */
static bool adopt_invoker(Thread *t, Class *caller, Ref member_name, Handle appendix_box, CallLink *link)
{
    HANDLE_SCOPE(t);
    Handle invoker = handle_new(t, member_name);
    Handle appendix = handle_new(t, array_get_ref(*appendix_box, 0));
    *link = (CallLink){.target = member_name_method(member_name)};
    /* The JDK holds the classes of lambda forms only softly. */
    if (!mirror_keep(t, caller, invoker) || !class_initialize(t, link->target->holder))
        return false;
    if (!*appendix)
        return true;
    link->appendix = mirror_keep(t, caller, appendix);
    return link->appendix != NULL;
}

static bool link_through_java(Thread *t, const Bootstrap *site, CallLink *link)
{
    HANDLE_SCOPE(t);
    if (!release_prepare_upcall(t, UPCALL_LINK_CALL_SITE))
        return false;
    Handle appendix_box = handle_new(t, constant_object_array(t, 1));
    Value invoker;
    return *appendix_box && constant_run_bootstrap(t, site, UPCALL_LINK_CALL_SITE, appendix_box, &invoker) &&
           adopt_invoker(t, site->caller, invoker.ref, appendix_box, link);
}

/* False if the attempt failed in a way that is not remembered. */
static bool attempt_site(Thread *t, const Bootstrap *site, SiteOutcome *outcome)
{
    const Shortcut *shortcut = shortcut_for(site);
    if (shortcut && stock_covers(t, shortcut->class_name) && stock_covers(t, shortcut->helpers) &&
        shortcut->link(t, site, &outcome->link)) {
        if (shortcut->shared)
            outcome->method = NULL;
        return true;
    }
    if (t->exception && exception_is(t, "java/lang/VirtualMachineError"))
        return false;
    exception_take(t);
    if (link_through_java(t, site, &outcome->link))
        return true;
    outcome->failure = constant_keep_failure(t, site->caller);
    return outcome->failure != NULL;
}

/* The list is newest first, and an instruction keeps the oldest outcome that serves it. */
static const SiteOutcome *find_outcome(const SiteOutcome *list, const Method *method, uint32_t bci)
{
    const SiteOutcome *oldest = NULL;
    for (; list; list = list->next)
        if (!list->method || (list->method == method && list->bci == bci))
            oldest = list;
    return oldest;
}

static void publish_outcome(void *_Atomic *list, const SiteOutcome *outcome)
{
    SiteOutcome *copy = xmalloc(sizeof *copy);
    *copy = *outcome;
    void *head = atomic_load(list);
    do
        copy->next = head;
    while (!atomic_compare_exchange_weak(list, &head, copy));
}

bool link_call_site(Thread *t, Method *caller, uint32_t bci, uint32_t index, CallLink *link)
{
    Class *version = method_version(caller);
    caller = method_current(caller); /* An outcome names it so, before and after a redefinition. */
    void *_Atomic *list = &version->pool->resolved[index];
    SiteOutcome own = {.method = caller, .bci = bci};
    const SiteOutcome *outcome = find_outcome(atomic_load(list), caller, bci);
    if (!outcome) {
        Bootstrap site = bootstrap_at(version, index);
        if (!attempt_site(t, &site, &own))
            return false;
        publish_outcome(list, &own);
        outcome = find_outcome(atomic_load(list), caller, bci);
    }
    if (outcome->failure)
        return constant_throw_failure(t, outcome->failure, outcome->failure == own.failure);
    *link = outcome->link;
    return true;
}

bool link_polymorphic(Thread *t, Class *caller, uint32_t index, Method *declared, CallLink *link)
{
    HANDLE_SCOPE(t);
    const Symbol *descriptor = pool_member(caller, index).descriptor;
    if (declared->name == SYMBOL("invokeExact") && accessors_call_flat_handles(t, caller))
        declared = class_declared_method(declared->holder, SYMBOL("invokeBasic"),
                                         SYMBOL("([Ljava/lang/Object;)Ljava/lang/Object;"));
    if (library_linker_named(declared->name) != LINKER_NONE) {
        *link = (CallLink){.target = linker_method(t, declared, descriptor)};
        return link->target != NULL;
    }
    Method *upcall = KNOWN_METHOD(t, METHOD_HANDLE_NATIVES, "linkMethod",
                                  "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;"
                                  "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;");
    if (!upcall)
        return false;
    Handle type = handle_new(t, constant_method_type(t, caller, descriptor));
    if (!*type)
        return false;
    Handle appendix_box = handle_new(t, constant_object_array(t, 1));
    Ref name = *appendix_box ? string_intern_utf8(t, declared->name->text, declared->name->length) : REF_NULL;
    if (!name)
        return false;
    Value arguments[] = {
        {.ref = caller->mirror}, {.i = USE_INVOKE_VIRTUAL}, {.ref = declared->holder->mirror}, {.ref = name},
        {.ref = *type},          {.ref = *appendix_box},
    };
    Value invoker;
    return engine_invoke(t, upcall, arguments, &invoker) &&
           adopt_invoker(t, caller, invoker.ref, appendix_box, link);
}

void link_free_call_sites(Class *class)
{
    for (uint32_t index = 0; index < class->pool->count; index++) {
        if (pool_tag(class, index) != POOL_INVOKE_DYNAMIC)
            continue;
        for (SiteOutcome *outcome = class->pool->resolved[index], *next; outcome; outcome = next) {
            next = outcome->next;
            free(outcome);
        }
    }
}
