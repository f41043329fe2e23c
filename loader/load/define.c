/* No lock is held while a class is derived, but for those of Java's loaders (see cycles.h). Threads that race
 * to define one name each build a class, and the first to publish wins. */
#include "loader/load/define.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "loader/construct/class_members.h"
#include "loader/construct/class_memory.h"
#include "loader/construct/field_layout.h"
#include "loader/construct/hierarchy.h"
#include "loader/load/by_name.h"
#include "loader/load/class_access.h"
#include "loader/load/cycles.h"
#include "loader/load/stock.h"
#include "loader/load/upcalls.h"
#include "loader/parse/class_file.h"
#include "loader/registry/constraints.h"
#include "loader/registry/linkage_errors.h"
#include "loader/registry/loaders.h"
#include "loader/registry/module_graph.h"
#include "loader/registry/mortals.h"
#include "loader/registry/name_table.h"
#include "loader/registry/records.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/objects/mirror.h"
#include "runtime/objects/release.h"
#include "runtime/objects/trace_log.h"
#include "runtime/options/log.h"
#include "runtime/options/options.h"
#include "runtime/upcalls.h"

#define CIRCULARITY_ERROR "java/lang/ClassCircularityError"

typedef struct Derivation {
    const ClassDefinition *definition;
    ClassOrigin origin;
    ClassFile file; /* Its pool passes to the class once that is allocated, and so does `owned`. */
    uint8_t *owned;
    const Symbol *name; /* For a hidden class it is not interned, and the derivation owns it. */
    Class *super;
    Class **interfaces;
    const struct Derivation *outer;
} Derivation;

/* The classes whose supertypes this thread is loading, innermost first. */
static _Thread_local const Derivation *deriving;

static _Atomic uint64_t loaded_count, loaded_bytes;

ClassCounts loader_class_counts(void)
{
    return (ClassCounts){.loaded = atomic_load_explicit(&loaded_count, memory_order_relaxed),
                         .unloaded = mortals_unloaded_count(),
                         .loaded_bytes = atomic_load_explicit(&loaded_bytes, memory_order_relaxed),
                         .unloaded_bytes = mortals_unloaded_bytes()};
}

static bool is_verifiable(const ClassDefinition *definition)
{
    if (definition->generated || options.verify == VERIFY_NONE)
        return false;
    return options.verify == VERIFY_ALL || definition->loader->kind != LOADER_BOOT;
}

static CheckLevel check_level(const Derivation *derivation)
{
    const ClassDefinition *definition = derivation->definition;
    LoaderKind kind = definition->loader->kind;
    /* Like HotSpot, let the boot and platform loaders define classes with any names. */
    if (is_verifiable(definition))
        return options.verify == VERIFY_ALL || kind > LOADER_PLATFORM ? CHECK_NAMES : CHECK_RULES;
    bool sound = derivation->origin == ORIGIN_IMAGE || definition->generated;
    return sound ? CHECK_OUTLINE : CHECK_STRUCTURE;
}

static bool is_bound(const ClassDefinition *definition)
{
    return !definition->hidden || definition->strong;
}

static bool parse(Thread *t, Derivation *derivation)
{
    const ClassDefinition *definition = derivation->definition;
    bool mortal = loader_is_mortal(definition->loader) || !is_bound(definition);
    ParseOptions parse_options = {definition->name, check_level(derivation), options.enable_preview, mortal};
    Span bytes = {definition->bytes, (uint32_t)definition->length};
    ParseError error = class_file_parse(&derivation->file, bytes, &parse_options);
    AUTO_FREE char *message = error.message;
    return !error.error_class || loader_throw(t, error.error_class, "%s", message);
}

static const Symbol *class_name_at(const ClassFile *file, uint32_t index)
{
    return pool_symbol_in(file->pool, read_u16(pool_entry_in(file->pool, index)));
}

/* Nothing finds a hidden class by its name. */
static const Symbol *uninterned_symbol(const void *text, size_t length)
{
    Symbol *symbol = xcalloc(1, sizeof(Symbol) + length + 1);
    symbol->hash = hash_bytes(text, length);
    symbol->length = (uint32_t)length;
    memcpy(symbol->text, text, length);
    return symbol;
}

static const Symbol *hidden_base_name(const Derivation *derivation)
{
    const char *given = derivation->definition->name;
    const ClassFile *file = &derivation->file;
    Span own = pool_text_in(file->pool, read_u16(pool_entry_in(file->pool, file->this_index)));
    return given ? uninterned_symbol(given, strlen(given)) : uninterned_symbol(own.bytes, own.length);
}

static bool choose_name(Thread *t, Derivation *derivation)
{
    const ClassDefinition *definition = derivation->definition;
    const Symbol *name = definition->hidden ? hidden_base_name(derivation)
                                            : class_name_at(&derivation->file, derivation->file.this_index);
    if (!definition->hidden && definition->name && strcmp(definition->name, name->text) != 0)
        return loader_throw(t, NO_CLASS_DEF_ERROR, "%s (wrong name: %s)", definition->name, name->text);
    derivation->name = name;
    if (loader_may_define(definition->loader, name->text))
        return true;
    AUTO_FREE char *package = xasprintf("%.*s", (int)(strrchr(name->text, '/') - name->text), name->text);
    name_to_external(package);
    return throw_new(t, "java/lang/SecurityException", "Prohibited package name: %s", package);
}

static Class *await_supertype(Thread *t, const Derivation *derivation, const Symbol *name)
{
    SupertypeWait wait = {derivation->definition->loader, derivation->name, name};
    if (!cycles_begin_wait(&wait)) {
        loader_throw(t, CIRCULARITY_ERROR, "%s", name->text);
        return NULL;
    }
    Class *class = loader_load(t, derivation->definition->loader, name);
    cycles_end_wait(&wait);
    return class;
}

static Class *load_supertype(Thread *t, const Derivation *derivation, uint32_t index)
{
    const Symbol *name = class_name_at(&derivation->file, index);
    const ClassDefinition *definition = derivation->definition;
    if (name == derivation->name && !definition->hidden) {
        loader_throw(t, CIRCULARITY_ERROR, "%s", name->text);
        return NULL;
    }
    /* The boot loader has no lock to wait for. */
    bool may_wait = !definition->hidden && definition->loader->kind != LOADER_BOOT &&
                    !loader_find_loaded(definition->loader, name);
    Class *class = may_wait ? await_supertype(t, derivation, name) : loader_load(t, definition->loader, name);
    Ref domain = definition->protection_domain ? *definition->protection_domain : REF_NULL;
    return class && access_check_package(t, definition->loader, domain, class) ? class : NULL;
}

static bool load_each_supertype(Thread *t, Derivation *derivation)
{
    const ClassFile *file = &derivation->file;
    if (file->interface_count > 0)
        derivation->interfaces = xmalloc(file->interface_count * sizeof(Class *));
    for (size_t i = 0; i < file->interface_count; i++) {
        derivation->interfaces[i] = load_supertype(t, derivation, read_u16(file->interfaces + i * 2));
        if (!derivation->interfaces[i])
            return false;
    }
    if (file->super_index == 0)
        return true;
    derivation->super = load_supertype(t, derivation, file->super_index);
    return derivation->super != NULL;
}

static bool is_being_derived(const Loader *loader, const Symbol *name)
{
    for (const Derivation *outer = deriving; outer; outer = outer->outer)
        if (outer->name == name && outer->definition->loader == loader)
            return true;
    return false;
}

static bool load_supertypes(Thread *t, Derivation *derivation)
{
    /* Nothing can name a hidden class, so it is in no cycle. */
    if (derivation->definition->hidden)
        return load_each_supertype(t, derivation);
    if (is_being_derived(derivation->definition->loader, derivation->name))
        return loader_throw(t, CIRCULARITY_ERROR, "%s", derivation->name->text);
    /* The JDK's hierarchies are shallow, and it may be StackOverflowError that is being loaded. */
    if (derivation->origin != ORIGIN_IMAGE && !thread_check_native_stack(t))
        return false;
    derivation->outer = deriving;
    deriving = derivation;
    bool loaded = load_each_supertype(t, derivation);
    assert(deriving == derivation);
    deriving = derivation->outer;
    return loaded;
}

static uint16_t class_flags(const Class *class, const ClassDefinition *definition)
{
    LoaderKind kind = class->loader->kind;
    unsigned inherited = class->super ? class->super->flags : 0;
    for (uint32_t i = 0; i < class->interface_count; i++)
        inherited |= class->interfaces[i]->flags & CLASS_CLONEABLE;

    unsigned flags = inherited & CLASS_CLONEABLE;
    if (class->name == SYMBOL("java/lang/Cloneable"))
        flags |= CLASS_CLONEABLE;
    if (definition->hidden)
        flags |= CLASS_HIDDEN;
    if (definition->trusted || kind <= LOADER_PLATFORM)
        flags |= CLASS_TRUSTED;
    if (kind == LOADER_BOOT || kind == LOADER_REFLECTION)
        flags |= inherited & CLASS_MAGIC_ACCESSOR;
    if (kind == LOADER_BOOT && class->name == SYMBOL("jdk/internal/reflect/MagicAccessorImpl"))
        flags |= CLASS_MAGIC_ACCESSOR;
    if (class->super && class->super->name == SYMBOL("java/lang/Record") && (class->access & ACC_FINAL) &&
        class_find_attribute(class, class->attributes, "Record").bytes)
        flags |= CLASS_RECORD;
    return (uint16_t)flags;
}

static const Symbol *hidden_name(const Class *class, const Symbol *base)
{
    AUTO_FREE char *name = xasprintf("%s+0x%016" PRIxPTR, base->text, (uintptr_t) class);
    return uninterned_symbol(name, strlen(name));
}

/* The record with all that the header of the class file says. */
static Class *create_record(Thread *t, Derivation *derivation)
{
    const ClassDefinition *definition = derivation->definition;
    ClassFile *file = &derivation->file;
    bool is_interface = file->access & ACC_INTERFACE;
    uint32_t inherited_slots = derivation->super ? derivation->super->vtable_length : 0;
    uint32_t injected_count = definition->hidden ? 0 : members_injected_count(derivation->name);
    Class *class =
        class_allocate(t, (ClassSizes){
                              .vtable_capacity = is_interface ? 0 : inherited_slots + file->method_count,
                              .field_count = file->field_count + injected_count,
                              .method_count = file->method_count,
                              .interface_count = file->interface_count,
                              .kept_file_bytes = derivation->owned ? definition->length : 0,
                          });
    if (!class)
        return NULL;
    class->pool = file->pool;
    class->life->file = derivation->owned;
    class->life->file_bytes = (uint32_t)definition->length;
    class->life->base_bytes = definition->base_length;
    class->pool->resolved[file->this_index] = class;
    class->name = definition->hidden ? hidden_name(class, derivation->name) : derivation->name;
    class->access = file->access;
    class->major_version = file->major_version;
    class->minor_version = file->minor_version;
    class->attributes = file->attributes;
    class->loader = definition->loader;
    class->package = package_of_name(class->loader, derivation->name->text, derivation->name->length);
    class->super = derivation->super;
    for (uint32_t i = 0; i < class->interface_count; i++)
        class->interfaces[i] = derivation->interfaces[i];
    class->flags = class_flags(class, definition);
    if (derivation->origin == ORIGIN_IMAGE)
        class->flags |= CLASS_STOCK;
    else if (class->loader->kind == LOADER_BOOT)
        stock_note_class(class);
    class->life->verifiable = is_verifiable(definition) && !(class->flags & CLASS_MAGIC_ACCESSOR);
    class->life->bound = is_bound(definition);
    return class;
}

static bool build_tables(Thread *t, Class *class, const ClassFile *file)
{
    members_build(class, file);
    hierarchy_build(class);
    const Method *final = vtable_build(class);
    if (final)
        return loader_throw(t, INCOMPATIBLE_CHANGE_ERROR, "class %s overrides final method %s.%s%s",
                            class_external_name(class), class_external_name(final->holder), final->name->text,
                            final->descriptor->text);
    return layout_instance(class) ||
           loader_throw_out_of_memory(t, "Requested instance size exceeds VM limit");
}

static bool join_nest(Thread *t, Class *class, const ClassDefinition *definition)
{
    if (!definition->hidden)
        return true;
    Class *host = definition->nestmate_of ? class_nest_host(t, definition->nestmate_of) : class;
    class->life->nest_host = host;
    if (!host || host == class || host->life->bound)
        return host != NULL;
    HANDLE_SCOPE(t);
    return mirror_keep(t, class, handle_new(t, host->mirror)) != NULL;
}

static bool complete(Thread *t, Class *class, const Derivation *derivation)
{
    const ClassDefinition *definition = derivation->definition;
    if (derivation->origin != ORIGIN_IMAGE && !access_check_supertypes(t, class))
        return false;
    if (!build_tables(t, class, &derivation->file) || !class_create_mirror(t, class) ||
        !join_nest(t, class, definition))
        return false;
    if (definition->protection_domain)
        object_set_ref(t, class->mirror, release_protection_domain_offset(), *definition->protection_domain);
    if (definition->class_data)
        object_set_ref(t, class->mirror, KNOWN_OFFSET("java/lang/Class", "classData"),
                       *definition->class_data);
    vtable_announce(t, class);
    return true;
}

static void throw_duplicate(Thread *t, const Class *earlier, const Loader *loader)
{
    AUTO_FREE char *loader_name = describe_loader(loader);
    AUTO_FREE char *place = describe_place_with_parent(earlier);
    throw_new(t, LINKAGE_ERROR, "loader %s attempted duplicate %s definition for %s. (%s)", loader_name,
              describe_kind(earlier), class_external_name(earlier), place);
}

/* Returns `class`, or the boot loader's earlier class of that name, or null. */
static Class *publish(Thread *t, Class *class)
{
    assert(class->state == CLASS_LOADED);
    Loader *loader = class->loader;
    Class *rival = NULL;
    pthread_mutex_lock(&records_lock);
    Class *earlier = class->flags & CLASS_HIDDEN ? NULL : name_table_get(&loader->classes, class->name);
    bool allowed =
        (class->flags & CLASS_HIDDEN) || (!earlier && constraints_admit_locked(t, loader, class, &rival));
    if (allowed) {
        loader_add_class_locked(t, class);
        if (!(class->flags & CLASS_HIDDEN))
            name_table_add_locked(&loader->classes, class->name, class);
    }
    pthread_mutex_unlock(&records_lock);

    if (allowed)
        return class;
    if (!earlier)
        constraints_throw_rival(t, loader, class, rival);
    else if (loader->kind != LOADER_BOOT)
        throw_duplicate(t, earlier, loader);
    else
        return earlier;
    return NULL;
}

static void log_load(const Class *class, const char *source)
{
    AUTO_FREE char *loader = describe_loader(class->loader);
    log_line("class,load", "%s source: %s loader: %s", class_external_name(class),
             source ? source : "__JVM_DefineClass__", loader);
}

/* If the loader fails to keep the class, its root stays. */
static bool hand_over(Thread *t, Class *class)
{
    if (class->loader->kind != LOADER_BOOT && class->life->bound &&
        !loader_keep_class(t, class->loader, class))
        return false;
    if (class_is_mortal(class))
        mortals_keep_pace(t);
    mortals_release_class(t, class);
    return true;
}

static Class *derive(Thread *t, const ClassDefinition *definition, ClassOrigin origin, uint8_t *owned)
{
    Derivation derivation = {.definition = definition, .origin = origin, .owned = owned};
    Class *class = NULL;
    if (parse(t, &derivation) && choose_name(t, &derivation) && load_supertypes(t, &derivation))
        class = create_record(t, &derivation);
    free(derivation.interfaces);
    if (definition->hidden)
        free((void *)derivation.name);
    if (!class) {
        pool_free(derivation.file.pool);
        free(owned);
        return NULL;
    }

    Class *published = complete(t, class, &derivation) ? publish(t, class) : NULL;
    if (published != class) {
        class_free(t, class);
        return published;
    }
    atomic_fetch_add_explicit(&loaded_count, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&loaded_bytes, class->life->block_bytes, memory_order_relaxed);
    if (options.log_class_load)
        log_load(class, definition->source);
    if (options.trace) {
        AUTO_FREE char *loader = describe_loader(class->loader),
                       *detail = xasprintf(", by loader %s", loader);
        trace_class("load", class, detail);
    }
    agents_class_loaded(t, class);
    return hand_over(t, class) ? class : NULL;
}

Class *loader_define_in_place(Thread *t, const ClassDefinition *definition, ClassOrigin origin,
                              uint8_t *owned)
{
    assert(gc_is_running(&t->mutator));
    TransformedFile file = {0};
    bool failed = !definition->hidden && !definition->generated && !agents_transform(t, definition, &file);
    if (!failed && !file.bytes)
        return derive(t, definition, origin, owned);
    free(owned);
    ClassDefinition changed = *definition;
    changed.bytes = file.bytes;
    changed.length = file.length;
    changed.base_length = file.base_length;
    return failed ? NULL : derive(t, &changed, ORIGIN_PROGRAM, file.bytes);
}

Class *loader_define(Thread *t, const ClassDefinition *definition)
{
    uint8_t *copy = xmalloc(definition->length + 1);
    if (definition->length > 0)
        memcpy(copy, definition->bytes, definition->length);
    ClassDefinition copied = *definition;
    copied.bytes = copy;
    return loader_define_in_place(t, &copied, ORIGIN_PROGRAM, copy);
}
