#include "vm/launcher/image.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cpu_names.h"
#include "runtime/objects/release.h"
#include "vm/launcher/files.h"
#include "vm/launcher/home.h"
#include "vm/launcher/jdk.h"
#include "vm/launcher/jdk_commands.h"
#include "vm/launcher/launcher_util.h"

#define VERSION_KEY "WEFT_VERSION"
/* vm/boot/java_home.c reads this line. */
#define PACK_KEY "WEFT_PACK"
#define PACK_PATH "lib/server/app.pack"

bool image_runs_weft(const char *folder)
{
    LAUNCHER_FREE char *version = jdk_release_value(folder, VERSION_KEY);
    return version != NULL;
}

static Contents read_through_links(const char *path)
{
    LAUNCHER_FREE char *real = realpath(path, NULL);
    Contents contents = real ? files_read(real) : (Contents){0};
    files_require(contents.bytes != NULL, path);
    return contents;
}

/* Frees `contents`. */
static void replace(const char *folder, const char *name, Contents contents, mode_t mode)
{
    LAUNCHER_FREE char *path = launcher_format("%s/%s", folder, name);
    LAUNCHER_FREE char *temporary = files_temporary_name(path);
    files_write_new(temporary, contents, mode);
    files_require(rename(temporary, path) == 0, path);
    free(contents.bytes);
}

/* jlink can link for another system or release, from that one's modules. */
static void require_convertible(const char *folder)
{
    LAUNCHER_FREE char *source = home_source(folder);
    LAUNCHER_FREE char *version = jdk_release_value(folder, "JAVA_VERSION");
    LAUNCHER_FREE char *modules = jdk_release_value(folder, "MODULES");
    if (source || !version || !modules)
        launcher_fail("%s is not an image that jlink made", folder);
    if (!release_is_supported(strtol(version, NULL, 10)))
        launcher_fail("%s still runs HotSpot: it is Java %s, and Weft needs " SUPPORTED_RELEASES_TEXT, folder,
                      version);
    LAUNCHER_FREE char *library = launcher_format("%s/lib/libjava.so", folder);
    LAUNCHER_FREE char *server = launcher_format("%s/lib/server", folder);
    Contents contents = files_read(library);
    bool fits =
        contents.length > sizeof(Elf64_Ehdr) && ((Elf64_Ehdr *)contents.bytes)->e_machine == CPU_ELF_MACHINE;
    free(contents.bytes);
    if (!fits || !files_exist(server))
        launcher_fail("%s still runs HotSpot: Weft replaces only the server VM of Linux on " CPU_NAME,
                      folder);
}

/* A build may have a second library beside the first, for the largest heaps. */
static void replace_vm(const char *folder, const char *vm)
{
    replace(folder, "lib/server/libjvm.so", read_through_links(vm), 0666);
    LAUNCHER_FREE char *real = realpath(vm, NULL);
    files_require(real != NULL, vm);
    LAUNCHER_FREE char *source = launcher_parent(real);
    LAUNCHER_FREE char *wide = launcher_format("%s/libjvm-wide.so", source);
    if (files_exist(wide))
        replace(folder, "lib/server/libjvm-wide.so", read_through_links(wide), 0666);
}

/* They are HotSpot's alone. */
static void remove_class_archives(const char *folder)
{
    LAUNCHER_FREE char *server = launcher_format("%s/lib/server", folder);
    DIR *directory = files_open_folder(server);
    for (const char *name; (name = files_next_name(directory));)
        if (strcmp(strrchr(name, '.') ?: "", ".jsa") == 0)
            files_require(unlinkat(dirfd(directory), name, 0) == 0, name);
    closedir(directory);
}

/* Scripts that `jlink --launcher` wrote stay, and start the new `java`. An image may have no commands. */
static void replace_commands(const char *folder, const char *launcher)
{
    LAUNCHER_FREE char *commands = launcher_format("%s/bin", folder);
    LAUNCHER_FREE char *java = launcher_format("%s/java", commands);
    if (!files_exist(java))
        return;
    replace(commands, "java", read_through_links(launcher), 0777);
    DIR *directory = files_open_folder(commands);
    for (const char *name; (name = files_next_name(directory));) {
        LAUNCHER_FREE char *path = launcher_format("%s/%s", commands, name);
        const Tool *tool = tool_find(name);
        Contents old = tool && tool->program ? files_read(path) : (Contents){0};
        if (old.length > SELFMAG && memcmp(old.bytes, ELFMAG, SELFMAG) == 0) {
            LAUNCHER_FREE char *temporary = files_temporary_name(path);
            files_require(link(java, temporary) == 0 && rename(temporary, path) == 0, path);
            /* Renaming does nothing if both are the same file already. */
            unlink(temporary);
        }
        free(old.bytes);
    }
    closedir(directory);
}

/* The lines that an earlier conversion added are the last. */
static void mark(const char *folder, bool has_pack)
{
    LAUNCHER_FREE char *path = launcher_format("%s/release", folder);
    Contents old = read_through_links(path);
    const char *end =
        memmem(old.bytes, old.length, VERSION_KEY, strlen(VERSION_KEY)) ?: old.bytes + old.length;
    char *text = launcher_format("%.*s" VERSION_KEY "=\"" WEFT_VERSION "\"\n%s", (int)(end - old.bytes),
                                 old.bytes, has_pack ? PACK_KEY "=\"" PACK_PATH "\"\n" : "");
    free(old.bytes);
    replace(folder, "release", (Contents){text, strlen(text)}, 0666);
}

void image_convert(const char *folder, ImageParts parts)
{
    files_product = "image";
    require_convertible(folder);
    if (parts.pack)
        replace(folder, PACK_PATH, read_through_links(parts.pack), 0666);
    replace_vm(folder, parts.vm);
    remove_class_archives(folder);
    replace_commands(folder, parts.launcher);
    mark(folder, parts.pack != NULL);
}
