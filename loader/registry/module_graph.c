#include "loader/registry/module_graph.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gc/gc.h"
#include "loader/find/class_path.h"
#include "loader/registry/loaders.h"
#include "loader/registry/name_table.h"
#include "loader/registry/records.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/options/options.h"

#define MODULE "java/lang/Module"
#define ILLEGAL_ARGUMENT_EXCEPTION "java/lang/IllegalArgumentException"

static Module java_base = {.location = "jrt:/java.base"};
static _Atomic bool java_base_defined, system_initialized;

/* The path that --patch-module gives for that module, or null. */
static ClassPath *open_patch(const char *module)
{
    size_t length = strlen(module);
    for (unsigned i = 0;; i++) {
        char key[32];
        (void)snprintf(key, sizeof(key), "jdk.module.patch.%u", i);
        const char *patch = options_property(key);
        if (!patch)
            return NULL;
        if (strncmp(patch, module, length) == 0 && patch[length] == '=')
            return class_path_new(patch + length + 1);
    }
}

void module_create_java_base(void)
{
    java_base.name = SYMBOL("java.base");
    java_base.loader = loader_boot();
    java_base.patch = open_patch(java_base.name->text);
}

Module *module_java_base(void)
{
    return &java_base;
}

bool module_java_base_is_defined(void)
{
    /* Pairs with the store in define_locked, so that java.base's packages are seen. */
    return atomic_load_explicit(&java_base_defined, memory_order_acquire);
}

void module_system_initialized(void)
{
    atomic_store_explicit(&system_initialized, true, memory_order_release);
}

bool module_system_is_initialized(void)
{
    /* Pairs with the store in module_system_initialized, so that the boot modules are seen. */
    return atomic_load_explicit(&system_initialized, memory_order_acquire);
}

const char *module_name_of(const Class *class)
{
    const Symbol *name = class->package->module->name;
    return name ? name->text : NULL;
}

const char *module_version_of(const Class *class)
{
    return class->package->module->version;
}

Ref module_object_locked(const Module *module)
{
    assert(records_are_locked());
    if (module->object)
        return gc_load(module->object);
    if (!module->loader->object)
        return REF_NULL;
    return object_get_ref(gc_load(module->loader->object),
                          KNOWN_OFFSET("java/lang/ClassLoader", "unnamedModule"));
}

void module_store_in_mirror_locked(Thread *t, const Class *class)
{
    assert(records_are_locked());
    Ref module = module_object_locked(class->package->module);
    if (module)
        object_set_ref(t, class->mirror, KNOWN_OFFSET("java/lang/Class", "module"), module);
}

/* For a module of the boot loader whose object has just arrived. */
static void update_mirrors_locked(Thread *t, const Module *module)
{
    assert(records_are_locked());
    for (const Class *class = loader_boot()->newest; class; class = class->life->older)
        if (class->package->module == module)
            module_store_in_mirror_locked(t, class);
}

static size_t package_name_length(const char *class_name, size_t length)
{
    const char *slash = memrchr(class_name, '/', length);
    return slash ? (size_t)(slash - class_name) : 0;
}

Package *package_find(const Loader *loader, const char *class_name, size_t length)
{
    return name_table_get(&loader->packages,
                          symbol_find(class_name, package_name_length(class_name, length)));
}

static Package *package_add_locked(Module *module, const Symbol *name)
{
    assert(records_are_locked());
    Package *package = name_table_get(&module->loader->packages, name);
    if (!package) {
        package = xcalloc(1, sizeof(Package));
        package->name = name;
        package->module = module;
        name_table_add_locked(&module->loader->packages, name, package);
    }
    return package;
}

Package *package_of_name(Loader *loader, const char *class_name, size_t length)
{
    AUTO_RELEASE const Symbol *name = symbol_hold_text(class_name, package_name_length(class_name, length));
    Package *package = name_table_get(&loader->packages, name);
    if (package)
        return package;
    pthread_mutex_lock(&records_lock);
    package = package_add_locked(
        loader == loader_boot() && !java_base_defined ? &java_base : &loader->unnamed, name);
    pthread_mutex_unlock(&records_lock);
    return package;
}

/* The name with slashes for dots. The caller releases it. */
static const Symbol *package_symbol(const char *name)
{
    AUTO_FREE char *internal = xstrdup(name);
    for (char *dot = strchr(internal, '.'); dot; dot = strchr(dot, '.'))
        *dot = '/';
    return symbol_hold_text(internal, strlen(internal));
}

static Module *_Atomic *record_field(Ref object)
{
    return object_at(object, KNOWN_OFFSET(MODULE, "vmModule"));
}

static Loader *loader_of_module(Thread *t, Ref object)
{
    return loader_from_object(t, object_get_ref(object, KNOWN_OFFSET(MODULE, "loader")));
}

static Ref name_of_module(Ref object)
{
    return object_get_ref(object, KNOWN_OFFSET(MODULE, "name"));
}

static bool check_is_module(Thread *t, Ref object, const char *role)
{
    if (!object)
        return throw_new(t, "java/lang/NullPointerException", "%s is null", role);
    return object_class(object)->name == SYMBOL(MODULE) ||
           throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "%s is not an instance of type java.lang.Module", role);
}

/* The record of a defined or unnamed module. Collects only to throw. */
static Module *require_module(Thread *t, Ref object, const char *role)
{
    if (!check_is_module(t, object, role))
        return NULL;
    if (!name_of_module(object))
        return &loader_of_module(t, object)->unnamed;
    /* Pairs with the store in define_locked, so that the record is seen filled in. */
    Module *module = atomic_load_explicit(record_field(object), memory_order_acquire);
    if (!module)
        throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "%s cannot be found", role);
    return module;
}

typedef struct {
    Loader *loader;
    const Symbol *name;
    const char *version, *location;
    bool open;
    const Symbol **packages;
    size_t package_count;
} ModuleDefinition;

/* Returns null, or the message that says what stands in the way. */
static char *find_conflict_locked(const ModuleDefinition *definition)
{
    assert(records_are_locked());
    const char *name = definition->name->text;
    if (name_table_get(&definition->loader->modules, definition->name))
        return xasprintf("Module %s is already defined", name);
    for (size_t i = 0; i < definition->package_count; i++) {
        const Package *package = name_table_get(&definition->loader->packages, definition->packages[i]);
        if (!package || package->module->name == definition->name)
            continue;
        if (!package->module->name)
            return xasprintf(
                "Package %s for module %s is already in the unnamed module defined to the class loader",
                package->name->text, name);
        return xasprintf(
            "Package %s for module %s is already in another module, %s, defined to the class loader",
            package->name->text, name, package->module->name->text);
    }
    return NULL;
}

static Module *create_module(const ModuleDefinition *definition)
{
    Module *module = xcalloc(1, sizeof(Module));
    module->name = definition->name;
    module->loader = definition->loader;
    module->location = definition->location ? xstrdup(definition->location) : NULL;
    if (module->loader == loader_boot())
        module->patch = open_patch(module->name->text);
    return module;
}

/* A mortal loader's modules live as long as it does, in a list that hangs from its object. */
static RefSlot *keep_module_locked(Thread *t, const Loader *loader, Ref module)
{
    assert(records_are_locked());
    if (!loader_is_mortal(loader))
        return gc_root_new(&t->mutator, module);
    Ref owner = loader_object(t, loader);
    uint32_t newest = KNOWN_OFFSET("java/lang/ClassLoader", "vmNewestModule");
    object_set_ref(t, module, KNOWN_OFFSET(MODULE, "vmOlderModule"), object_get_ref(owner, newest));
    object_set_ref(t, owner, newest, module);
    return gc_weak_root_new(&t->mutator, module);
}

static void define_locked(Thread *t, Ref object, const ModuleDefinition *definition)
{
    assert(records_are_locked());
    Module *module = definition->name == java_base.name ? &java_base : create_module(definition);
    module->version = definition->version ? xstrdup(definition->version) : NULL;
    module->open = definition->open;
    module->object = keep_module_locked(t, module->loader, object);
    name_table_add_locked(&module->loader->modules, module->name, module);
    for (size_t i = 0; i < definition->package_count; i++)
        package_add_locked(module, definition->packages[i]);
    atomic_store_explicit(record_field(object), module, memory_order_release);
    if (module == &java_base) {
        update_mirrors_locked(t, module);
        atomic_store_explicit(&java_base_defined, true, memory_order_release);
    }
}

static bool check_definition(Thread *t, const ModuleDefinition *definition)
{
    const Loader *loader = definition->loader;
    if (definition->name == java_base.name && loader != loader_boot())
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Class loader must be the boot class loader");
    for (size_t i = 0; i < definition->package_count; i++) {
        const Symbol *package = definition->packages[i];
        if (loader_may_define(loader, package == SYMBOL("java") ? "java/" : package->text))
            continue;
        AUTO_FREE char *external = xstrdup(package->text);
        name_to_external(external);
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION,
                         "Class loader (instance of): %s tried to define prohibited package name: %s",
                         class_external_name(object_class(loader_object(t, loader))), external);
    }
    return true;
}

static bool define_unless_in_conflict(Thread *t, Handle module, const ModuleDefinition *definition)
{
    pthread_mutex_lock(&records_lock);
    AUTO_FREE char *conflict = find_conflict_locked(definition);
    if (!conflict)
        define_locked(t, *module, definition);
    pthread_mutex_unlock(&records_lock);
    return !conflict || throw_new(t, "java/lang/IllegalStateException", "%s", conflict);
}

bool module_define(Thread *t, Handle module, bool open, const char *version, const char *location,
                   const char *const *packages, size_t package_count)
{
    if (!check_is_module(t, *module, "module"))
        return false;
    if (!name_of_module(*module))
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Module name cannot be null");
    AUTO_FREE char *text = string_to_utf8(name_of_module(*module));
    AUTO_RELEASE const Symbol *name = symbol_hold_text(text, strlen(text));
    AUTO_FREE const Symbol **symbols = xcalloc(package_count + 1, sizeof(Symbol *));
    for (size_t i = 0; i < package_count; i++)
        symbols[i] = package_symbol(packages[i]);
    ModuleDefinition definition = {
        loader_of_module(t, *module), name, version, location, open, symbols, package_count,
    };
    bool defined = check_definition(t, &definition) && define_unless_in_conflict(t, module, &definition);
    for (size_t i = 0; i < package_count; i++)
        symbol_release(symbols[i]);
    return defined;
}

bool module_set_boot_unnamed(Thread *t, Handle module)
{
    Module *unnamed = require_module(t, *module, "module");
    if (!unnamed)
        return false;
    if (unnamed != &loader_boot()->unnamed)
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "module is not the boot loader's unnamed module");
    pthread_mutex_lock(&records_lock);
    if (!unnamed->object) {
        unnamed->object = gc_root_new(&t->mutator, *module);
        update_mirrors_locked(t, unnamed);
    }
    pthread_mutex_unlock(&records_lock);
    return true;
}

static bool contains(Module *const *modules, uint32_t count, const Module *module)
{
    for (uint32_t i = 0; i < count; i++)
        if (modules[i] == module)
            return true;
    return false;
}

static bool always_reads(const Module *from, const Module *to)
{
    return !from->name || from == to || to == &java_base;
}

bool module_add_reads(Thread *t, Handle from, Handle to)
{
    Module *reader = require_module(t, *from, "from_module");
    if (!reader)
        return false;
    Module *target = *to ? require_module(t, *to, "to_module") : NULL;
    if (*to && !target)
        return false;
    pthread_mutex_lock(&records_lock);
    if (!target)
        reader->reads_all_unnamed = true;
    else if (!always_reads(reader, target) && !contains(reader->reads.items, reader->reads.count, target))
        VECTOR_PUSH(&reader->reads, target);
    pthread_mutex_unlock(&records_lock);
    return true;
}

bool module_reads(const Module *from, const Module *to)
{
    if (always_reads(from, to))
        return true;
    pthread_mutex_lock(&records_lock);
    bool reads = (!to->name && from->reads_all_unnamed) || contains(from->reads.items, from->reads.count, to);
    pthread_mutex_unlock(&records_lock);
    return reads;
}

static void export_package(Package *package, ExportScope scope, Module *target)
{
    pthread_mutex_lock(&records_lock);
    if (scope == EXPORT_TO_ALL)
        package->exported_to_all = true;
    else if (scope == EXPORT_TO_ALL_UNNAMED)
        package->exported_to_all_unnamed = true;
    else if (!contains(package->exported_to.items, package->exported_to.count, target))
        VECTOR_PUSH(&package->exported_to, target);
    pthread_mutex_unlock(&records_lock);
}

bool module_add_exports(Thread *t, Handle from, const char *package, ExportScope scope, Handle to)
{
    if (!package)
        return throw_new(t, "java/lang/NullPointerException", "package is null");
    const Module *owner = require_module(t, *from, "from_module");
    if (!owner || owner->open)
        return owner != NULL;
    Module *target = scope == EXPORT_TO_MODULE ? require_module(t, *to, "to_module") : NULL;
    if (scope == EXPORT_TO_MODULE && !target)
        return false;
    AUTO_RELEASE const Symbol *name = package_symbol(package);
    Package *record = name_table_get(&owner->loader->packages, name);
    if (!record || record->module != owner)
        return throw_new(t, ILLEGAL_ARGUMENT_EXCEPTION, "Package %s not found in from_module %s", package,
                         owner->name->text);
    export_package(record, scope, target);
    return true;
}

bool package_is_exported_to_all(const Package *package)
{
    return package->module->open || atomic_load_explicit(&package->exported_to_all, memory_order_relaxed);
}

bool package_is_exported(const Package *package, const Module *to)
{
    if (package_is_exported_to_all(package))
        return true;
    pthread_mutex_lock(&records_lock);
    bool exported = (!to->name && package->exported_to_all_unnamed) ||
                    contains(package->exported_to.items, package->exported_to.count, to);
    pthread_mutex_unlock(&records_lock);
    return exported;
}

const char *module_boot_package_location(const char *package)
{
    const Package *record = name_table_get(&loader_boot()->packages, symbol_find(package, strlen(package)));
    /* Pairs with the store in boot_load, so that the text is seen. */
    return record ? atomic_load_explicit(&record->boot_location, memory_order_acquire) : NULL;
}

const char **module_boot_packages(size_t *count)
{
    const NameTable *packages = &loader_boot()->packages;
    pthread_mutex_lock(&records_lock);
    const char **names = xcalloc(packages->count + (size_t)1, sizeof(char *));
    *count = 0;
    uint32_t position = 0;
    for (const Package *package = NULL; (package = name_table_next_locked(packages, &position));)
        if (package->boot_location)
            names[(*count)++] = package->name->text;
    pthread_mutex_unlock(&records_lock);
    return names;
}

static void remove_dead(ModuleList *modules)
{
    for (uint32_t i = modules->count; i-- > 0;)
        if (modules->items[i]->loader->dead)
            modules->items[i] = modules->items[--modules->count];
}

void module_forget_dead_locked(Loader *loader)
{
    assert(!loader->dead);
    assert(records_are_locked());
    uint32_t position = 0;
    for (Module *module = NULL; (module = name_table_next_locked(&loader->modules, &position));)
        remove_dead(&module->reads);
    position = 0;
    for (Package *package = NULL; (package = name_table_next_locked(&loader->packages, &position));)
        remove_dead(&package->exported_to);
}

void module_free_all(Loader *loader)
{
    assert(loader->dead);
    uint32_t position = 0;
    for (Module *module = NULL; (module = name_table_next_locked(&loader->modules, &position));) {
        gc_weak_root_free(NULL, module->object);
        free((void *)module->version);
        free((void *)module->location);
        free((void *)module->reads.items);
        free(module);
    }
    position = 0;
    for (Package *package = NULL; (package = name_table_next_locked(&loader->packages, &position));) {
        free((void *)package->exported_to.items);
        free(package);
    }
    name_table_free(&loader->modules);
    name_table_free(&loader->packages);
}
