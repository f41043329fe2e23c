/* The format is version 2 of the JDK's sun.jvmstat.perfdata. Weft publishes only constants, so the file is
 * written once.
 *
 * Anyone can make a name in /tmp. So the folder is opened once, without following a link, and is used only if
 * nobody else can write to it. Containers may share it while their process ids overlap, so a VM holds a lock
 * on its file, as HotSpot does, and a file that is locked is never removed. */
#include "vm/process/perf_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/options/options.h"
#include "runtime/options/tool_options.h"
#include "vm/process/clock.h"

#define FOLDER_PREFIX TOOLS_FOLDER "/hsperfdata_"
#define OPEN_TO_READ (O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)

typedef struct {
    uint8_t magic[4], little_endian, major_version, minor_version, accessible;
    int32_t used_bytes, overflow_bytes;
    int64_t modified_ticks;
    int32_t entry_offset, entry_count;
} Prologue;

/* The name and the value follow. Offsets count from the entry's start. */
typedef struct {
    int32_t size_bytes, name_offset, vector_length;
    uint8_t type, flags, units, variability;
    int32_t data_offset;
} CounterEntry;

enum {
    UNITS_TICKS = 3,
    UNITS_STRING = 5,
    UNITS_HERTZ = 6,
    VARIABILITY_CONSTANT = 1,
    FLAG_SUPPORTED = 1,
};

static char *published_path;

static void pad_to(Buffer *file, size_t alignment)
{
    size_t count = ALIGN_UP(file->length, alignment) - file->length;
    AUTO_FREE void *zeros = xcalloc(count + 1, 1);
    buffer_append(file, zeros, count);
}

static void add_entry(Buffer *file, const char *name, uint8_t units, const void *value, size_t value_bytes)
{
    size_t data_offset = ALIGN_UP(sizeof(CounterEntry) + strlen(name) + 1, 8);
    CounterEntry entry = {.size_bytes = (int32_t)(data_offset + ALIGN_UP(value_bytes, 8)),
                          .name_offset = sizeof(CounterEntry),
                          .vector_length = units == UNITS_STRING ? (int32_t)value_bytes : 0,
                          .type = units == UNITS_STRING ? 'B' : 'J',
                          .flags = text_after(name, "java.") ? FLAG_SUPPORTED : 0,
                          .units = units,
                          .variability = VARIABILITY_CONSTANT,
                          .data_offset = (int32_t)data_offset};
    buffer_append(file, &entry, sizeof entry);
    buffer_append(file, name, strlen(name) + 1);
    pad_to(file, 8);
    buffer_append(file, value, value_bytes);
    pad_to(file, 8);
    ((Prologue *)file->bytes)->entry_count++;
}

static void add_text(Buffer *file, const char *name, const char *text)
{
    add_entry(file, name, UNITS_STRING, text ?: "", strlen(text ?: "") + 1);
}

static void add_properties(Buffer *file)
{
    static const char *const names[] = {
        "java.property.java.home",      "java.property.java.vm.info",
        "java.property.java.vm.name",   "java.property.java.vm.specification.version",
        "java.property.java.vm.vendor", "java.property.java.vm.version",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_text(file, names[i], options_property(text_after(names[i], "java.property.")));
}

static Buffer describe_vm(void)
{
    Buffer file = {0};
    Prologue prologue = {.magic = {0xca, 0xfe, 0xc0, 0xc0},
                         .little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
                         .major_version = 2,
                         .accessible = true,
                         .entry_offset = sizeof(Prologue)};
    buffer_append(&file, &prologue, sizeof prologue);
    AUTO_FREE char *arguments = tool_options_join_arguments();
    add_text(&file, "sun.rt.javaCommand", options_property("sun.java.command"));
    add_text(&file, "java.rt.vmArgs", arguments);
    add_text(&file, "java.rt.vmFlags", "");
    /* The first digit says whether a tool can attach. */
    add_text(&file, "sun.rt.jvmCapabilities", tool_options.attach_disabled ? "00" : "10");
    add_entry(&file, "sun.rt.createVmBeginTime", UNITS_TICKS, &(int64_t){clock_start_millis()}, 8);
    add_entry(&file, "sun.os.hrt.frequency", UNITS_HERTZ, &(int64_t){NANOS_PER_SECOND}, 8);
    add_properties(&file);
    ((Prologue *)file.bytes)->used_bytes = (int32_t)file.length;
    /* HotSpot maps only whole pages. */
    pad_to(&file, (size_t)getpagesize());
    return file;
}

/* Null for a user without a name. */
static char *own_folder_path(void)
{
    struct passwd entry, *found;
    char texts[4096];
    if (getpwuid_r(geteuid(), &entry, texts, sizeof texts, &found) != 0 || !found)
        return NULL;
    return xasprintf(FOLDER_PREFIX "%s", entry.pw_name);
}

static DIR *open_own_folder(const char *path)
{
    int folder = open(path, OPEN_TO_READ | O_DIRECTORY);
    if (folder < 0 && errno == ENOENT) {
        (void)mkdir(path, 0755);
        folder = open(path, OPEN_TO_READ | O_DIRECTORY);
    }
    if (folder < 0)
        return NULL;
    struct stat status;
    bool safe =
        fstat(folder, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH));
    DIR *listing = safe ? fdopendir(folder) : NULL;
    if (!listing)
        close(folder);
    return listing;
}

static void remove_unless_locked(int folder, const char *name)
{
    int file = openat(folder, name, OPEN_TO_READ);
    if (file < 0)
        return;
    if (flock(file, LOCK_EX | LOCK_NB) == 0)
        unlinkat(folder, name, 0);
    close(file);
}

/* A process that cannot be signalled is another user's, so its id has been used again. */
static void remove_stale_files(DIR *folder)
{
    for (const struct dirent *entry; (entry = readdir(folder));) {
        char *end;
        long pid = strtol(entry->d_name, &end, 10);
        if (!*end && pid > 0 && pid <= INT32_MAX && (pid == getpid() || kill((pid_t)pid, 0) != 0))
            remove_unless_locked(dirfd(folder), entry->d_name);
    }
}

/* A mapping keeps the lock for the life of the process, and takes no descriptor. */
static bool fill_and_lock(int file)
{
    Buffer contents = describe_vm();
    bool done = flock(file, LOCK_EX | LOCK_NB) == 0 &&
                write(file, contents.bytes, contents.length) == (ssize_t)contents.length &&
                mmap(NULL, contents.length, PROT_NONE, MAP_SHARED, file, 0) != MAP_FAILED;
    free(contents.bytes);
    return done;
}

void perf_file_publish(void)
{
    AUTO_FREE char *folder_path = own_folder_path();
    DIR *folder = folder_path ? open_own_folder(folder_path) : NULL;
    if (!folder)
        return;
    remove_stale_files(folder);
    AUTO_FREE char *name = xasprintf("%d", getpid());
    int file = openat(dirfd(folder), name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file >= 0) {
        if (fill_and_lock(file))
            published_path = xasprintf("%s/%s", folder_path, name);
        else
            unlinkat(dirfd(folder), name, 0);
        close(file);
    }
    closedir(folder);
}

void perf_file_withdraw(void)
{
    if (published_path)
        unlink(published_path);
}

/* A dead VM of another user may have left a file of the same name, so the newest is taken. */
static char *find_file(pid_t pid)
{
    AUTO_FREE char *pattern = xasprintf(FOLDER_PREFIX "*/%d", pid);
    glob_t matches;
    if (glob(pattern, GLOB_NOSORT, NULL, &matches) != 0)
        return NULL;
    const char *newest = NULL;
    time_t newest_time = 0;
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        struct stat status;
        if (lstat(matches.gl_pathv[i], &status) == 0 && S_ISREG(status.st_mode) &&
            status.st_ctime >= newest_time) {
            newest = matches.gl_pathv[i];
            newest_time = status.st_ctime;
        }
    }
    char *path = newest ? xstrdup(newest) : NULL;
    globfree(&matches);
    return path;
}

void *perf_file_map(pid_t pid, size_t *size_bytes)
{
    bool alive = pid > 0 && (kill(pid, 0) == 0 || errno != ESRCH);
    AUTO_FREE char *path = alive ? find_file(pid) : NULL;
    errno = ESRCH;
    int file = path ? open(path, OPEN_TO_READ) : -1;
    if (file < 0)
        return NULL;
    struct stat status;
    *size_bytes = fstat(file, &status) == 0 && status.st_size <= INT32_MAX ? (size_t)status.st_size : 0;
    void *memory = mmap(NULL, *size_bytes, PROT_READ, MAP_SHARED, file, 0);
    close(file);
    return memory == MAP_FAILED ? NULL : memory;
}
