/* jdk.internal.loader.NativeLibraries. All of these are called, and do their work, in native state. */
#include <dlfcn.h>

#include "loader/find/image.h"
#include "runtime/objects/exception.h"
#include "runtime/options/options.h"
#include "vm/native/env.h"
#include "vm/native/upcalls.h"

EXPORT void *JVM_LoadLibrary(const char *path, jboolean throw_on_failure)
{
    void *library = dlopen(path, RTLD_LAZY);
    if (!library && throw_on_failure) {
        AUTO_FREE char *reason = xstrdup(dlerror());
        JNI_ENTER(jni_env(thread_current()));
        throw_new(t, "java/lang/UnsatisfiedLinkError", "%s: %s", path, reason);
    }
    return library;
}

/* For libjimage, which inflates compressed images with it. */
EXPORT void *JVM_LoadZipLibrary(void)
{
    if (image_zip_library())
        return image_zip_library();
    AUTO_FREE char *path = xasprintf("%s/lib/libzip.so", options.java_home);
    return dlopen(path, RTLD_LAZY);
}

EXPORT jboolean JVM_IsStaticallyLinked(void)
{
    return JNI_FALSE;
}

EXPORT void JVM_UnloadLibrary(void *library)
{
    dlclose(library);
}

EXPORT void *JVM_FindLibraryEntry(void *library, const char *symbol)
{
    return dlsym(library, symbol);
}

EXPORT jboolean JVM_IsSupportedJNIVersion(jint version)
{
    return jni_version_is_supported(version);
}

/* Paths need no conversion on Linux. */
EXPORT char *JVM_NativePath(char *path)
{
    return path;
}
