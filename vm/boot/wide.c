#include "vm/boot/wide.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/base/embedder.h"

#define WIDE_LIBRARY "libjvm-wide.so"

/* From doors.py, so absent from the wide library. Each name ends with a zero byte, and an empty one ends them
 * all. A door whose target is null leads to this library. */
extern const char door_names[] __attribute__((weak, visibility("hidden")));
extern void *_Atomic door_targets[] __attribute__((weak, visibility("hidden")));

/* Returns null, or what is wrong. A home has only a link to libjvm.so, so this follows links. */
static const char *open_beside_this_library(void **library)
{
    Dl_info self;
    int descriptor = dladdr(embedder_library, &self) ? open(self.dli_fname, O_PATH | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return strerror(errno);
    AUTO_FREE char *link = xasprintf("/proc/self/fd/%d", descriptor);
    char folder[PATH_MAX] = "";
    const char *problem = readlink(link, folder, sizeof folder - 1) < 0 ? strerror(errno) : NULL;
    close(descriptor);
    if (problem)
        return problem;
    *strrchr(folder, '/') = '\0';
    AUTO_FREE char *path = xasprintf("%s/" WIDE_LIBRARY, folder);
    *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    return *library ? NULL : dlerror();
}

/* Null leads them to this library. */
static void lead_doors_to(void *library)
{
    void *_Atomic *target = door_targets;
    for (const char *name = door_names; *name; name += strlen(name) + 1)
        *target++ = library ? dlsym(library, name) : NULL;
}

jint wide_hand_over(JavaVM **pvm, void **penv, const JavaVMInitArgs *arguments, const OptionWords *words)
{
    void *library = NULL;
    const char *problem = open_beside_this_library(&library);
    __typeof__(weft_take_over) *take_over = problem ? NULL : dlsym(library, "weft_take_over");
    if (!take_over) {
        embedder_print(
            stderr, "A heap over 12 GB, or -Xgc:wide, needs " WIDE_LIBRARY " beside Weft's libjvm.so: %s\n",
            problem ?: dlerror());
        return JNI_EINVAL;
    }
    lead_doors_to(library);
    jint status = take_over(pvm, penv, arguments, words, embedder_library);
    if (status == JNI_EINVAL)
        lead_doors_to(NULL);
    return status;
}
