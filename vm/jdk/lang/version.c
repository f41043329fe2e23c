#include "vm/jdk/lang/version.h"

#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/options/properties.h"

#define VERSION_PROPS "java/lang/VersionProps"

static char *read_constant(const char *name)
{
    const Class *versions = KNOWN_LOADED_CLASS(VERSION_PROPS);
    return string_to_utf8(object_get_ref(versions->mirror, known_field_offset(VERSION_PROPS, name)));
}

char *version_of_jdk(void)
{
    return read_constant("VERSION_NUMBER");
}

bool version_publish(Thread *t)
{
    if (!KNOWN_CLASS(t, VERSION_PROPS))
        return false;
    AUTO_FREE char *number = version_of_jdk();
    AUTO_FREE char *build = read_constant("VERSION_BUILD");
    AUTO_FREE char *version = xasprintf("%s+%s-weft-" WEFT_VERSION, number, build);
    properties_set("java.vm.version", version);
    return true;
}
