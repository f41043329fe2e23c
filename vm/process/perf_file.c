/* The format is version 2 of the JDK's sun.jvmstat.perfdata. The counters that change come first.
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
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/base/util.h"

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

#define FLAG_SUPPORTED 1
/* With its NUL. */
#define CHANGING_TEXT_BYTES 32

struct PerfWriter {
    Buffer file;        /* While the file is first described. */
    CounterEntry *next; /* During an update: in the mapping. */
};

static char *published_path;
static Prologue *_Atomic mapping; /* Set after its size. */
static size_t mapping_bytes;

static size_t value_offset(const char *name)
{
    return ALIGN_UP(sizeof(CounterEntry) + strlen(name) + 1, 8);
}

/* Returns the place of the value, which is zeroed. */
static void *add_entry(Buffer *file, const char *name, PerfUnits units, PerfChange change, size_t value_bytes)
{
    static const char zeros[64];
    size_t data_offset = value_offset(name), start = file->length;
    CounterEntry entry = {.size_bytes = (int32_t)(data_offset + ALIGN_UP(value_bytes, 8)),
                          .name_offset = sizeof(CounterEntry),
                          .vector_length = units == PERF_TEXT ? (int32_t)value_bytes : 0,
                          .type = units == PERF_TEXT ? 'B' : 'J',
                          .flags = text_after(name, "java.") ? FLAG_SUPPORTED : 0,
                          .units = units,
                          .variability = change,
                          .data_offset = (int32_t)data_offset};
    buffer_append(file, &entry, sizeof entry);
    buffer_append(file, name, strlen(name));
    for (size_t rest; (rest = start + (size_t)entry.size_bytes - file->length);)
        buffer_append(file, zeros, rest < sizeof zeros ? rest : sizeof zeros);
    ((Prologue *)file->bytes)->entry_count++;
    return file->bytes + start + data_offset;
}

static void *place_of(PerfWriter *writer, const char *name, PerfUnits units, PerfChange change,
                      size_t value_bytes)
{
    if (!writer->next)
        return add_entry(&writer->file, name, units, change, value_bytes);
    /* Worked out again, and not read from the entry: the file's contents must not steer a store. */
    char *place = (char *)writer->next + value_offset(name);
    writer->next = (CounterEntry *)(place + ALIGN_UP(value_bytes, 8));
    return place;
}

void perf_write_number(PerfWriter *writer, const char *name, PerfUnits units, PerfChange change,
                       uint64_t value)
{
    __atomic_store_n((uint64_t *)place_of(writer, name, units, change, sizeof value), value,
                     __ATOMIC_RELAXED);
}

void perf_write_text(PerfWriter *writer, const char *name, PerfChange change, const char *text)
{
    size_t size_bytes = change == PERF_CONSTANT ? strlen(text) + 1 : CHANGING_TEXT_BYTES;
    strncpy(place_of(writer, name, PERF_TEXT, change, size_bytes), text, size_bytes - 1);
}

static Buffer describe_file(PerfSource *changing, PerfSource *constant)
{
    PerfWriter writer = {0};
    Prologue prologue = {.magic = {0xca, 0xfe, 0xc0, 0xc0},
                         .little_endian = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
                         .major_version = 2,
                         .accessible = true,
                         .entry_offset = sizeof(Prologue)};
    Buffer *file = &writer.file;
    buffer_append(file, &prologue, sizeof prologue);
    changing(&writer);
    constant(&writer);
    ((Prologue *)file->bytes)->used_bytes = (int32_t)file->length;
    /* HotSpot maps only whole pages. */
    size_t rest = ALIGN_UP(file->length, (size_t)getpagesize()) - file->length;
    AUTO_FREE void *zeros = xcalloc(rest + 1, 1);
    buffer_append(file, zeros, rest);
    return *file;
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

/* A mapping keeps the lock for the life of the process, and takes no descriptor. Frees `contents`. */
static bool fill_and_lock(int file, Buffer contents)
{
    void *memory = MAP_FAILED;
    if (flock(file, LOCK_EX | LOCK_NB) == 0 &&
        write(file, contents.bytes, contents.length) == (ssize_t)contents.length)
        memory = mmap(NULL, contents.length, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    free(contents.bytes);
    if (memory == MAP_FAILED)
        return false;
    mapping_bytes = contents.length;
    mapping = memory;
    return true;
}

void perf_file_update(PerfSource *changing)
{
    Prologue *file = mapping;
    /* A store would raise SIGBUS if the file was cut short, or if a disk that copies on write is full. */
    if (!file || (madvise(file, mapping_bytes, MADV_POPULATE_WRITE) != 0 && errno == EFAULT))
        return;
    changing(&(PerfWriter){.next = (CounterEntry *)(file + 1)});
}

void perf_file_publish(PerfSource *changing, PerfSource *constant)
{
    AUTO_FREE char *folder_path = own_folder_path();
    DIR *folder = folder_path ? open_own_folder(folder_path) : NULL;
    if (!folder)
        return;
    remove_stale_files(folder);
    AUTO_FREE char *name = xasprintf("%d", getpid());
    int file = openat(dirfd(folder), name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file >= 0) {
        if (fill_and_lock(file, describe_file(changing, constant)))
            published_path = xasprintf("%s/%s", folder_path, name);
        else
            unlinkat(dirfd(folder), name, 0);
        close(file);
    }
    closedir(folder);
}

void perf_file_withdraw(void)
{
    mapping = NULL;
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
