#include "runtime/options/properties.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/options/options.h"

/* Where distributions put JNI libraries. */
#define SYSTEM_LIBRARY_PATH                                                       \
    "/usr/java/packages/lib:/usr/lib/" WEFT_MULTIARCH "/jni:/lib/" WEFT_MULTIARCH \
    ":/usr/lib/" WEFT_MULTIARCH ":/usr/lib/jni:/usr/lib64:/lib64:/lib:/usr/lib"

static Property *find(const char *key)
{
    for (uint32_t i = 0; i < options.properties.count; i++)
        if (strcmp(options.properties.items[i].key, key) == 0)
            return &options.properties.items[i];
    return NULL;
}

const char *options_property(const char *key)
{
    const Property *property = find(key);
    return property ? property->value : NULL;
}

void properties_set(const char *key, const char *value)
{
    char *copy = xstrdup(value);
    Property *property = find(key);
    if (property) {
        free(property->value);
        property->value = copy;
    } else {
        VECTOR_PUSH(&options.properties, (Property){xstrdup(key), copy});
    }
}

void properties_default(const char *key, const char *value)
{
    if (!find(key))
        properties_set(key, value);
}

void properties_add_numbered(const char *prefix, const char *value)
{
    unsigned number = 0;
    for (uint32_t i = 0; i < options.properties.count; i++)
        number += text_after(options.properties.items[i].key, prefix) != NULL;
    AUTO_FREE char *key = xasprintf("%s.%u", prefix, number);
    properties_set(key, value);
}

void properties_extend_path(const char *key, const char *path)
{
    const char *old = options_property(key);
    AUTO_FREE char *joined = old ? xasprintf("%s:%s", old, path) : xstrdup(path);
    properties_set(key, joined);
}

void properties_describe_vm(void)
{
    properties_set("java.vm.name", VM_NAME);
    properties_set("java.vm.version", WEFT_VERSION);
    properties_set("java.vm.vendor", "Weft");
    properties_set("java.vm.info", "interpreted mode");
    properties_set("java.vm.specification.name", "Java Virtual Machine Specification");
    properties_set("java.vm.specification.vendor", "Oracle Corporation");
    properties_set("jdk.debug", "release");
    properties_default("java.class.path", "");

    if (!find("java.library.path")) {
        const char *environment = getenv("LD_LIBRARY_PATH");
        if (environment && *environment)
            properties_set("java.library.path", environment);
        properties_extend_path("java.library.path", SYSTEM_LIBRARY_PATH);
    }
}

void options_set_java_home(const char *path, int release_number)
{
    options.java_home = xstrdup(path);
    properties_set("java.home", options.java_home);
    AUTO_FREE char *version = xasprintf("%d", release_number);
    properties_set("java.vm.specification.version", version);
    AUTO_FREE char *libraries = xasprintf("%s/lib", options.java_home);
    properties_extend_path("sun.boot.library.path", libraries);
}
