/* Invariant: a method that has ever had code always has some, since calls and tables rely on that. So the new
 * bodies of those are decoded before the switch. The rest wait for their first calls, as usual. */
#include "vm/redefine/redefine.h"

#include "loader/load/inventory.h"
#include "loader/redefine/versions.h"
#include "loader/registry/mortals.h"
#include "loader/registry/records.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "vm/code/assembler.h"
#include "vm/code/optimized.h"
#include "vm/code/passes.h"
#include "vm/code/print.h"
#include "vm/decode/decoder.h"
#include "vm/jdk/intrinsics/intrinsic.h"
#include "vm/tier/clean_calls.h"
#include "vm/tier/installed.h"

static void give_code(Method *method, Code *code)
{
    code->method = method;
    method->code = code;
    method->entry = method_area_offset(code->instructions);
}

/* For a method that keeps its body, and loses its intrinsic. */
static bool decode_again(Method *method)
{
    Code *code = decoder_make_code(method);
    if (!code)
        return false;
    tier_drop_made_of(method->code);
    tier_keep_displaced(method->code);
    give_code(method, code);
    print_code_if_wanted(code);
    return true;
}

/* Each Method of the version that is to have code holds it until the switch. */
static bool decode_version(Class *version)
{
    for (Method *next = version->methods; next < version->methods + version->method_count; next++) {
        const Method *method = method_current(next);
        if (!method->code || method->access & next->access & ACC_NATIVE)
            continue;
        next->code = decoder_make_code(next);
        if (!next->code)
            return false;
    }
    return true;
}

static void free_unused_code(Class *version)
{
    for (Method *next = version->methods; next < version->methods + version->method_count; next++) {
        if (next->code)
            code_free(next->code);
        next->code = NULL;
    }
}

/* Withdrawing an intrinsic changes nothing that a program can see, so that need not be undone. */
static bool decode_versions(Class *const *versions, uint32_t count)
{
    bool decoded = true;
    for (uint32_t i = 0; decoded && i < count; i++)
        decoded =
            intrinsics_give_way(class_original(versions[i]), decode_again) && decode_version(versions[i]);
    for (uint32_t i = 0; !decoded && i < count; i++)
        free_unused_code(versions[i]);
    return decoded;
}

/* Between version_install and move_code. */
static bool is_outdated(const Code *code, void *context)
{
    (void)context;
    const Method *method = code->method;
    return !(method->flags & METHOD_REPLACED) && version_is_fresh(method->holder);
}

static void move_code(Class *version, const Class *previous)
{
    for (Method *next = version->methods; next < version->methods + version->method_count; next++) {
        if (!next->code)
            continue;
        Method *method = method_current(next);
        Code *old = method->code;
        give_code(method, next->code);
        print_code_if_wanted(next->code);
        next->code = NULL;
        give_code(class_declared_method(previous, method->name, method->descriptor), old);
    }
}

/* Optimised code names the methods that it was made of, which stack walks show. */
static void rename_methods(Code *code)
{
    const Optimized *optimized = code->optimized;
    if (!optimized || !optimized->dropped)
        return;
    code->method = optimized->source->method;
    for (uint32_t i = 0; i < code->site_count; i++)
        for (Scope *scope = (Scope *)code->scopes[i]; scope; scope = (Scope *)scope->caller)
            scope->method = ((const Code *)method_area_at(scope->code))->method;
}

static void update_code(Code *code)
{
    rename_methods(code);
    repoint_calls(code);
}

static void update_methods(Class *class, void *context)
{
    (void)context;
    for (const Method *method = class->methods; method < class->methods + class->method_count; method++)
        if (method->code)
            repoint_calls(method->code);
}

static bool has_fresh_supertype(const Class *class)
{
    for (uint32_t i = 0; i < class->secondary_count; i++)
        if (version_is_fresh(class_from_id(class->secondaries[i])))
            return true;
    while (class && !version_is_fresh(class))
        class = class->super;
    return class != NULL;
}

/* The count in a mirror tells the JDK that what it has cached for reflection is out of date. */
static void update_class(Class *class, void *context)
{
    update_methods(class, context);
    if (class->pool && has_fresh_supertype(class))
        OBJECT_FIELD(uint32_t, class->mirror, KNOWN_OFFSET("java/lang/Class", "classRedefinedCount"))++;
}

static void switch_to(Thread *t, Class *const *versions, uint32_t count)
{
    redefinition_count++;
    AUTO_FREE Class **previous = xcalloc(count + 1, sizeof(Class *));
    for (uint32_t i = 0; i < count; i++) {
        previous[i] = version_install(t, versions[i]);
        /* A census reads all code when the program ends. */
        if (passes.census)
            version_pin(t, versions[i]);
    }
    tier_drop_containing(is_outdated, NULL);
    for (uint32_t i = 0; i < count; i++)
        move_code(versions[i], previous[i]);
}

/* Also needed after a failure, for the methods that have lost their intrinsics. */
static void update_all(bool switched)
{
    tier_visit_code(update_code);
    pthread_mutex_lock(&records_lock);
    inventory_visit_locked(switched ? update_class : update_methods, NULL);
    versions_visit_locked(update_methods, NULL);
    pthread_mutex_unlock(&records_lock);
}

bool redefine_install(Thread *t, Class *const *versions, uint32_t count, void (*prepare)(void *context),
                      void *context)
{
    gc_world_stop(&t->mutator);
    bool decoded = decode_versions(versions, count);
    if (decoded)
        prepare(context);
    if (decoded && count)
        switch_to(t, versions, count);
    if (count)
        update_all(decoded);
    gc_world_resume(&t->mutator);
    mortals_keep_pace(t);
    return decoded;
}

Method *redefine_method_for_agents(Thread *t, Method *method)
{
    if (!(method->flags & METHOD_OBSOLETE))
        return method_current(method);
    version_pin(t, method->version);
    return method;
}
