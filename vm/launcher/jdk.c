#include "vm/launcher/jdk.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/objects/release.h"
#include "vm/launcher/launcher_util.h"

/* Null if PATH holds no `java`. Follows links, since /usr/bin/java is usually one. */
static char *home_of_java_on_path(void)
{
    const char *entry = getenv("PATH");
    while (entry && *entry) {
        int length = (int)strcspn(entry, ":");
        char *candidate = launcher_format("%.*s/java", length, entry);
        char *java = access(candidate, X_OK) == 0 ? realpath(candidate, NULL) : NULL;
        free(candidate);
        if (java) {
            char *home = launcher_format("%s", dirname(dirname(java)));
            free(java);
            return home;
        }
        entry += length + (entry[length] == ':');
    }
    return NULL;
}

char *jdk_release_value(const char *home, const char *key)
{
    LAUNCHER_FREE char *path = launcher_format("%s/release", home);
    LAUNCHER_FREE char *start = launcher_format("%s=\"", key);
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    LAUNCHER_FREE char *line = NULL;
    char *value = NULL;
    for (size_t capacity = 0; !value && getline(&line, &capacity, file) > 0;) {
        if (strncmp(line, start, strlen(start)) == 0)
            value = launcher_format("%.*s", (int)strcspn(line + strlen(start), "\""), line + strlen(start));
    }
    fclose(file);
    return value;
}

/* `origin` says where `home` came from, for the message. */
static void require_supported(const char *home, const char *origin)
{
    LAUNCHER_FREE char *version = jdk_release_value(home, "JAVA_VERSION");
    if (!version) {
        /* Some packages leave the file out. The VM then tells the release by the classes. */
        LAUNCHER_FREE char *image = launcher_format("%s/lib/modules", home);
        if (access(image, R_OK) != 0)
            launcher_fail("%s (from %s) is not a JDK: no release file gives JAVA_VERSION, and %s: %s", home,
                          origin, image, strerror(errno));
        return;
    }
    if (!release_is_supported(strtol(version, NULL, 10)))
        launcher_fail("%s (from %s) is Java %s, which is not supported; set WEFT_JDK to an OpenJDK %s", home,
                      origin, version, SUPPORTED_RELEASES_TEXT);
}

char *jdk_find(void)
{
    static const char *const variables[] = {"WEFT_JDK", "JAVA_HOME"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        if (!value || !*value)
            continue;
        require_supported(value, variables[i]);
        if (value[0] == '/')
            return launcher_format("%s", value);
        /* libjli and the VM derive java.home from this path, and both need it absolute. */
        char *absolute = realpath(value, NULL);
        if (!absolute)
            launcher_fail("%s (from %s): %s", value, variables[i], strerror(errno));
        return absolute;
    }
    char *home = home_of_java_on_path();
    if (!home)
        launcher_fail(
            "no JDK found: install OpenJDK %s, then set WEFT_JDK or JAVA_HOME or put `java` on PATH",
            SUPPORTED_RELEASES_TEXT);
    require_supported(home, "the `java` on PATH");
    return home;
}
