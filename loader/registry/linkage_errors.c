#include "loader/registry/linkage_errors.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "loader/registry/module_graph.h"
#include "loader/registry/records.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"

/* Both change only while there is one thread. */
static bool early;
static char *early_failure;

void errors_begin_early(void)
{
    assert(!early);
    early = true;
}

const char *errors_end_early(void)
{
    assert(early);
    early = false;
    return early_failure;
}

static bool note_early_failure(const char *class_name, const char *message)
{
    if (!early_failure)
        early_failure = xasprintf("cannot load the JDK's first classes: %s: %s", class_name, message);
    return false;
}

bool loader_throw(Thread *t, const char *class_name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = xvasprintf(format, arguments);
    va_end(arguments);
    return early ? note_early_failure(class_name, message) : throw_new(t, class_name, "%s", message);
}

bool loader_throw_out_of_memory(Thread *t, const char *message)
{
    return early ? note_early_failure("java/lang/OutOfMemoryError", message)
                 : throw_out_of_memory(t, message);
}

char *throwable_message(Ref throwable)
{
    Ref message = object_get_ref(throwable, KNOWN_OFFSET("java/lang/Throwable", "detailMessage"));
    return message ? string_to_utf8(message) : NULL;
}

const char *describe_kind(const Class *class)
{
    if (class_is_interface(class))
        return "interface";
    return class->access & ACC_ABSTRACT ? "abstract class" : "class";
}

static char *describe_loader_object(Ref object)
{
    if (!object)
        return xstrdup("'bootstrap'");
    Ref name = object_get_ref(object, KNOWN_OFFSET("java/lang/ClassLoader", "nameAndId"));
    return name ? string_to_utf8(name) : xstrdup(class_external_name(object_class(object)));
}

char *describe_loader(const Loader *loader)
{
    return describe_loader_object(loader->object ? gc_load(loader->object) : REF_NULL);
}

static bool location_starts_with(const Module *module, const char *prefix)
{
    return module->location && strncmp(module->location, prefix, strlen(prefix)) == 0;
}

/* The versions of the JDK's own modules go without saying. */
static bool shows_version(const Module *module)
{
    return module->version && !location_starts_with(module, "jrt:/java.") &&
           !(module->loader->kind <= LOADER_PLATFORM && location_starts_with(module, "jrt:/jdk."));
}

static char *describe_module_and_loader(const Class *class)
{
    const Module *module = class->package->module;
    AUTO_FREE char *loader = describe_loader(class->loader);
    if (!module->name)
        return xasprintf("unnamed module of loader %s", loader);
    if (shows_version(module))
        return xasprintf("module %s@%s of loader %s", module->name->text, module->version, loader);
    return xasprintf("module %s of loader %s", module->name->text, loader);
}

char *describe_place(const Class *class)
{
    AUTO_FREE char *place = describe_module_and_loader(class);
    return xasprintf("%s is in %s", class_external_name(class), place);
}

char *describe_places(const Class *first, const Class *second)
{
    if (first->package->module == second->package->module) {
        AUTO_FREE char *place = describe_module_and_loader(first);
        return xasprintf("%s and %s are in %s", class_external_name(first), class_external_name(second),
                         place);
    }
    AUTO_FREE char *first_place = describe_place(first);
    AUTO_FREE char *second_place = describe_place(second);
    return xasprintf("%s; %s", first_place, second_place);
}

char *describe_place_with_parent(const Class *class)
{
    if (class->loader->kind <= LOADER_APPLICATION)
        return describe_place(class);
    AUTO_FREE char *place = describe_place(class);
    AUTO_FREE char *parent = describe_loader_object(
        object_get_ref(gc_load(class->loader->object), KNOWN_OFFSET("java/lang/ClassLoader", "parent")));
    return xasprintf("%s, parent loader %s", place, parent);
}

bool throw_class_cast(Thread *t, const Class *actual, const Class *wanted)
{
    AUTO_FREE char *places = describe_places(actual, wanted);
    return throw_new(t, "java/lang/ClassCastException", "class %s cannot be cast to class %s (%s)",
                     class_external_name(actual), class_external_name(wanted), places);
}
