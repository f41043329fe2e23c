#include "vm/launcher/home.h"

#include <dirent.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/launcher/files.h"
#include "vm/launcher/jdk_commands.h"
#include "vm/launcher/launcher_util.h"

/* Links to the JDK, and marks the folder as a home. */
#define SOURCE_LINK ".weft-jdk"
#define VM_LINK "lib/server/libjvm.so"

/* Every build of the launcher holds this text, which tells its copies from other files. */
static const char signature[] = "A command of a JAVA_HOME that Weft made";

typedef struct {
    const char *folder, *jdk;
    const char *previous_jdk; /* Null in a new home. */
} Home;

/* A link in its place is refused: writing through one could change the JDK. */
static void make_folder(const char *home, const char *name)
{
    LAUNCHER_FREE char *path = launcher_format("%s/%s", home, name);
    struct stat status;
    files_require(mkdir(path, 0777) == 0 ||
                      (errno == EEXIST && lstat(path, &status) == 0 && S_ISDIR(status.st_mode)),
                  path);
}

static void make_folder_and_parents(const char *folder)
{
    LAUNCHER_FREE char *path = launcher_format("%s/", folder);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        files_require(mkdir(path, 0777) == 0 || errno == EEXIST, path);
        *slash = '/';
    }
}

static void replace_with_link(const char *path, const char *target)
{
    LAUNCHER_FREE char *temporary = files_temporary_name(path);
    files_require(symlink(target, temporary) == 0 && rename(temporary, path) == 0, path);
}

static void report_kept(const char *path)
{
    launcher_warn("kept %s, which Weft did not make", path);
}

/* What the JDK's launcher and VMs keep to themselves. `part` is "" or "/lib". */
static bool is_linked(const char *part, const char *name)
{
    static const char *const own[] = {"/bin",        "/lib",         "/lib/jvm.cfg", "/lib/server",
                                      "/lib/client", "/lib/minimal", "/lib/zero",    "/lib/dcevm"};
    LAUNCHER_FREE char *path = launcher_format("%s/%s", part, name);
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        if (strcmp(path, own[i]) == 0)
            return false;
    }
    return true;
}

static bool links_into(const char *path, const char *jdk, const char *part, const char *name)
{
    LAUNCHER_FREE char *target = launcher_read_link(path);
    LAUNCHER_FREE char *expected = launcher_format("%s%s/%s", jdk, part, name);
    return target && strcmp(target, expected) == 0;
}

static void link_entry(const Home *home, const char *part, const char *name)
{
    LAUNCHER_FREE char *path = launcher_format("%s%s/%s", home->folder, part, name);
    LAUNCHER_FREE char *target = launcher_format("%s%s/%s", home->jdk, part, name);
    bool ours = links_into(path, home->jdk, part, name) ||
                (home->previous_jdk && links_into(path, home->previous_jdk, part, name));
    if (!files_exist(target))
        files_require(!ours || unlink(path) == 0, path);
    else if (ours || !files_exist(path))
        replace_with_link(path, target);
    else
        report_kept(path);
}

static void link_entries(const Home *home, const char *part)
{
    LAUNCHER_FREE char *source = launcher_format("%s%s", home->jdk, part);
    DIR *directory = files_open_folder(source);
    for (const char *name; (name = files_next_name(directory));) {
        if (is_linked(part, name))
            link_entry(home, part, name);
    }
    closedir(directory);
    /* Drop the links to what the JDK no longer has. */
    LAUNCHER_FREE char *own = launcher_format("%s%s", home->folder, part);
    directory = files_open_folder(own);
    for (const char *name; (name = files_next_name(directory));) {
        LAUNCHER_FREE char *target = launcher_format("%s/%s", source, name);
        if (!files_exist(target))
            link_entry(home, part, name);
    }
    closedir(directory);
}

static bool is_launcher(const char *path)
{
    Contents contents = files_read(path);
    bool found = contents.bytes && memmem(contents.bytes, contents.length, signature, sizeof signature);
    free(contents.bytes);
    return found;
}

/* The commands are hard links to one copy, so each still knows its name from /proc/self/exe. */
static void add_command(const Home *home, const char *name, const char *copy)
{
    LAUNCHER_FREE char *path = launcher_format("%s/bin/%s", home->folder, name);
    LAUNCHER_FREE char *temporary = files_temporary_name(path);
    if (!tool_find(name))
        launcher_warn("left out the JDK's bin/%s, which Weft does not know how to start", name);
    else if (files_exist(path) && !is_launcher(path))
        report_kept(path);
    else
        files_require(link(copy, temporary) == 0 && rename(temporary, path) == 0, path);
}

static void add_commands(const Home *home, const char *launcher)
{
    Contents contents = files_read(launcher);
    files_require(contents.bytes != NULL, launcher);
    LAUNCHER_FREE char *copy = launcher_format("%s/bin/.weft-%d", home->folder, getpid());
    files_write_new(copy, contents, 0777);
    free(contents.bytes);
    LAUNCHER_FREE char *commands = launcher_format("%s/bin", home->jdk);
    DIR *directory = files_open_folder(commands);
    for (const char *name; (name = files_next_name(directory));)
        add_command(home, name, copy);
    closedir(directory);
    files_require(unlink(copy) == 0, copy);
}

static void add_vm(const Home *home, const char *launcher)
{
    static char known_vms[] = "-server KNOWN\n-client IGNORE\n";
    LAUNCHER_FREE char *list = launcher_format("%s/lib/jvm.cfg", home->folder);
    if (!files_exist(list))
        files_write_new(list, (Contents){known_vms, strlen(known_vms)}, 0666);
    LAUNCHER_FREE char *path = launcher_format("%s/" VM_LINK, home->folder);
    LAUNCHER_FREE char *previous = launcher_read_link(path);
    LAUNCHER_FREE char *folder = launcher_parent(launcher);
    LAUNCHER_FREE char *vm = launcher_format("%s/libjvm.so", folder);
    files_require(access(vm, R_OK) == 0, vm);
    if (previous || !files_exist(path))
        replace_with_link(path, vm);
    else
        report_kept(path);
}

char *home_source(const char *folder)
{
    LAUNCHER_FREE char *path = launcher_format("%s/" SOURCE_LINK, folder);
    return launcher_read_link(path);
}

void home_create(const char *folder, const char *jdk, const char *launcher)
{
    LAUNCHER_FREE char *previous_jdk = home_source(folder);
    LAUNCHER_FREE char *source_link = launcher_format("%s/" SOURCE_LINK, folder);
    if (!previous_jdk) {
        make_folder_and_parents(folder);
        DIR *directory = files_open_folder(folder);
        if (files_next_name(directory))
            launcher_fail("%s is not empty, and is not a home that Weft made; name a new folder", folder);
        closedir(directory);
        /* First, so that a run that is cut short can be repeated. */
        replace_with_link(source_link, jdk);
    }
    Home home = {.folder = folder, .jdk = jdk, .previous_jdk = previous_jdk};
    make_folder(folder, "bin");
    make_folder(folder, "lib");
    make_folder(folder, "lib/server");
    link_entries(&home, "");
    link_entries(&home, "/lib");
    add_vm(&home, launcher);
    add_commands(&home, launcher);
    replace_with_link(source_link, jdk);
}

/* An update mostly replaces files, which the links follow. Only a new file is out of their reach. */
static void check_new_files(const char *folder, const char *jdk)
{
    LAUNCHER_FREE char *source = launcher_format("%s/lib", jdk);
    DIR *directory = opendir(source);
    if (!directory)
        return;
    for (const char *name; (name = files_next_name(directory));) {
        LAUNCHER_FREE char *path = launcher_format("%s/lib/%s", folder, name);
        if (is_linked("/lib", name) && !files_exist(path)) {
            launcher_warn("%s/%s is newer than this home; run: weft --create-home '%s'", source, name,
                          folder);
            break;
        }
    }
    closedir(directory);
}

void home_check(const char *folder)
{
    LAUNCHER_FREE char *jdk = home_source(folder);
    LAUNCHER_FREE char *libraries = launcher_format("%s/lib", jdk);
    LAUNCHER_FREE char *source_link = launcher_format("%s/" SOURCE_LINK, folder);
    LAUNCHER_FREE char *vm = launcher_format("%s/" VM_LINK, folder);
    struct stat changed, made;
    if (stat(libraries, &changed) != 0)
        launcher_fail("the JDK of this home, %s, is gone (%s); set WEFT_JDK to another, and run: weft "
                      "--create-home '%s'",
                      jdk, strerror(errno), folder);
    if (access(vm, R_OK) != 0)
        launcher_fail("%s no longer leads to Weft (%s); install Weft, and run: weft --create-home '%s'", vm,
                      strerror(errno), folder);
    if (lstat(source_link, &made) == 0 && changed.st_ctime >= made.st_mtime)
        check_new_files(folder, jdk);
}
