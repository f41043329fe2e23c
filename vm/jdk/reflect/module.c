/* java.lang.Module and jdk.internal.loader.BootLoader. */
#include "loader/registry/module_graph.h"

#include <stdlib.h>

#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/native/builtin.h"

#define MODULE "java/lang/Module"
#define BOOT_LOADER "jdk/internal/loader/BootLoader"

/* Null for null. The caller frees it. */
static char *optional_text(Ref string)
{
    return string ? string_to_utf8(string) : NULL;
}

/* (Module module, boolean open, String version, String location, Object[] packages) */
BUILTIN(define_module)
{
    Ref names = args[4].ref;
    int32_t count = names ? array_length(names) : 0;
    const Class *string_class = KNOWN_LOADED_CLASS("java/lang/String");
    for (int32_t i = 0; i < count; i++)
        if (!object_is_instance(array_get_ref(names, i), string_class))
            return throw_new(t, ILLEGAL_ARGUMENT, "Bad package name");
    AUTO_FREE char **packages = (char **)xcalloc((size_t)count + 1, sizeof(*packages));
    for (int32_t i = 0; i < count; i++)
        packages[i] = string_to_utf8(array_get_ref(names, i));
    AUTO_FREE char *version = optional_text(args[2].ref);
    AUTO_FREE char *location = optional_text(args[3].ref);
    bool defined = module_define(t, &args[0].ref, args[1].i, version, location, (const char *const *)packages,
                                 (size_t)count);
    for (int32_t i = 0; i < count; i++)
        free(packages[i]);
    return defined;
}

BUILTIN(add_reads)
{
    return module_add_reads(t, &args[0].ref, &args[1].ref);
}

/* `args` starts with the exporting module and the package's name. */
static bool export_package(Thread *t, Value *args, ExportScope scope, Handle to)
{
    if (!args[1].ref)
        return throw_new(t, "java/lang/NullPointerException", "package is null");
    AUTO_FREE char *package = string_to_utf8(args[1].ref);
    return module_add_exports(t, &args[0].ref, package, scope, to);
}

BUILTIN(add_exports)
{
    return export_package(t, args, EXPORT_TO_MODULE, &args[2].ref);
}

BUILTIN(add_exports_to_all)
{
    return export_package(t, args, EXPORT_TO_ALL, NULL);
}

BUILTIN(add_exports_to_all_unnamed)
{
    return export_package(t, args, EXPORT_TO_ALL_UNNAMED, NULL);
}

BUILTIN(set_boot_loader_unnamed_module)
{
    return module_set_boot_unnamed(t, &args[0].ref);
}

BUILTIN(get_system_package_location)
{
    AUTO_FREE char *package = string_to_utf8(args[0].ref);
    const char *location = module_boot_package_location(package);
    return reflect_return(t, result, location ? string_from_utf8(t, location) : REF_NULL);
}

BUILTIN(get_system_package_names)
{
    size_t count;
    AUTO_FREE const char **names = module_boot_packages(&count);
    return reflect_return(t, result, string_array_new(t, names, (int32_t)count));
}

const BuiltinEntry module_builtins[] = {
    {MODULE, "defineModule0", NULL, define_module},
    {MODULE, "addReads0", NULL, add_reads},
    {MODULE, "addExports0", NULL, add_exports},
    {MODULE, "addExportsToAll0", NULL, add_exports_to_all},
    {MODULE, "addExportsToAllUnnamed0", NULL, add_exports_to_all_unnamed},
    {BOOT_LOADER, "setBootLoaderUnnamedModule0", NULL, set_boot_loader_unnamed_module},
    {BOOT_LOADER, "getSystemPackageLocation", NULL, get_system_package_location},
    {BOOT_LOADER, "getSystemPackageNames", NULL, get_system_package_names},
    {NULL},
};
