/* Paths are handled as text. Following links would lead out of a JAVA_HOME that links to another JDK's files,
 * and child processes would then start that JDK's own VM. */
#include "vm/boot/java_home.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "loader/find/image.h"
#include "runtime/base/embedder.h"
#include "runtime/objects/release.h"
#include "runtime/options/options.h"

static bool is_jdk(const char *home)
{
    AUTO_FREE char *image = xasprintf("%s/lib/modules", home);
    return access(image, R_OK) == 0;
}

static void remove_last_component(char *path)
{
    *(strrchr(path, '/') ?: path) = '\0';
}

/* Makes the path absolute and drops ".", ".." and empty components. The caller frees the result. */
static char *normalize(const char *path)
{
    char buffer[PATH_MAX];
    const char *directory = *path == '/' ? NULL : getcwd(buffer, sizeof buffer);
    AUTO_FREE char *whole = xasprintf("%s/%s", directory ?: "", path);
    char *result = xcalloc(strlen(whole) + 2, 1);
    for (char *rest = whole; rest;) {
        const char *component = strsep(&rest, "/");
        if (strcmp(component, "..") == 0)
            remove_last_component(result);
        else if (*component && strcmp(component, ".") != 0)
            stpcpy(stpcpy(strchr(result, '\0'), "/"), component);
    }
    return result;
}

/* The JDK that lies `levels` components above the library holding `address`, or null. */
static char *home_above(const void *address, int levels)
{
    Dl_info library;
    if (!address || !dladdr(address, &library))
        return NULL;
    char *home = normalize(library.dli_fname);
    for (int i = 0; i < levels; i++)
        remove_last_component(home);
    if (is_jdk(home))
        return home;
    free(home);
    return NULL;
}

char *java_home_find(const char *given)
{
    if (given)
        return xstrdup(given);
    /* Weft may be the JDK's lib/server/libjvm.so, or have been started by its lib/libjli.so. */
    char *home = home_above(embedder_library, 3) ?: home_above(dlsym(RTLD_DEFAULT, "JLI_Launch"), 2);
    if (home)
        return home;
    given = getenv("JAVA_HOME");
    return given && *given ? normalize(given) : NULL;
}

/* An image that was made with a pack runs from it, unless an option asks for another or cannot have one. */
static void adopt_pack(const char *home, const char *quoted_path)
{
    if (!options.pack_path && !options.record_path && !options.stats && !options.trace && !options.passes)
        options.pack_path = xasprintf("%s/%.*s", home, (int)strcspn(quoted_path, "\""), quoted_path);
}

/* Returns the first number of JAVA_VERSION in the JDK's `release` file, or 0. */
static long read_release(const char *home)
{
    AUTO_FREE char *path = xasprintf("%s/release", home);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    AUTO_FREE char *line = NULL;
    long number = 0;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        const char *value;
        if ((value = text_after(line, "JAVA_VERSION=\"")))
            number = strtol(value, NULL, 10);
        else if ((value = text_after(line, "WEFT_PACK=\"")))
            adopt_pack(home, value);
    }
    fclose(file);
    return number;
}

/* For a JDK that was packaged without that file: the release that its classes were compiled for, or 0. */
static long release_of_classes(const char *home)
{
    AUTO_FREE char *problem = NULL;
    Image *image = image_open(home, &problem);
    if (!image)
        return 0;
    AUTO_FREE uint8_t *copy = NULL;
    Span object = image_find_class(image, "java.base", "java/lang/Object", &copy);
    const size_t major_offset = 6;
    long number =
        object.length >= major_offset + 2 ? read_u16(object.bytes + major_offset) - CLASS_VERSION_OF(0) : 0;
    image_close(image);
    return number;
}

const char *java_home_init(void)
{
    AUTO_FREE char *home = java_home_find(options_property("java.home"));
    if (!home)
        return "Cannot find a JDK: set JAVA_HOME or -Djava.home";
    if (!is_jdk(home))
        return xasprintf("%s is not a JDK that Weft can use: it has no lib/modules", home);
    long number = read_release(home) ?: release_of_classes(home);
    if (number == 0)
        return xasprintf(
            "Cannot tell which JDK %s is: no release file gives JAVA_VERSION, and lib/modules is damaged",
            home);
    if (!release_is_supported(number))
        return xasprintf("%s is JDK %ld, but Weft needs JDK " SUPPORTED_RELEASES_TEXT, home, number);
    release_select(number);
    options_set_java_home(home, release.number);
    return NULL;
}
