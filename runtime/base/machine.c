#include "runtime/base/machine.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runtime/base/util.h"

#define UNLIMITED UINT64_MAX

/* The limit that one control group sets. `own` is false for an ancestor of the process's group. */
typedef uint64_t (*LimitReader)(const char *directory, bool unified, bool own);

/* The process's place in the hierarchy that has some controller. */
typedef struct {
    const char *controller;
    char *path;
    bool unified; /* Version 2. */
} Group;

static const char *root = "";

void machine_set_root(const char *folder)
{
    root = folder;
}

/* The positive number that is word `index` of a file's first line that starts with `prefix`; otherwise, as
 * for "max" and -1, UNLIMITED. */
static uint64_t read_number(const char *directory, const char *name, const char *prefix, int index)
{
    AUTO_FREE char *path = xasprintf("%s/%s", directory, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return UNLIMITED;
    char line[128];
    const char *word = fgets(line, sizeof line, file);
    while (word && !text_after(word, prefix))
        word = fgets(line, sizeof line, file);
    fclose(file);
    for (; word && index > 0; index--)
        word = strchr(word + 1, ' ');
    long long number = word ? strtoll(word, NULL, 10) : 0;
    return number > 0 ? (uint64_t)number : UNLIMITED;
}

static uint64_t read_memory_limit(const char *directory, bool unified, bool own)
{
    uint64_t limit = read_number(directory, unified ? "memory.max" : "memory.limit_in_bytes", "", 0);
    if (unified || !own)
        return limit;
    /* Version 1 also tells the lowest limit of all ancestors, those above the mount included. */
    uint64_t inherited = read_number(directory, "memory.stat", "hierarchical_memory_limit ", 1);
    return inherited < limit ? inherited : limit;
}

static uint64_t read_processor_limit(const char *directory, bool unified, __attribute__((unused)) bool own)
{
    uint64_t quota = read_number(directory, unified ? "cpu.max" : "cpu.cfs_quota_us", "", 0);
    if (quota == UNLIMITED)
        return UNLIMITED;
    uint64_t period = read_number(directory, unified ? "cpu.max" : "cpu.cfs_period_us", "", unified);
    return period == UNLIMITED ? UNLIMITED : (quota + period - 1) / period;
}

static FILE *open_own(const char *name)
{
    AUTO_FREE char *path = xasprintf("%s/proc/self/%s", root, name);
    return fopen(path, "re");
}

/* `list` is separated by commas, and is used up. */
static bool is_listed(char *list, const char *name)
{
    while (list) {
        if (strcmp(strsep(&list, ","), name) == 0)
            return true;
    }
    return false;
}

/* A controller is in one hierarchy: the unified one, unless one of version 1 has it. */
static Group find_group(const char *controller)
{
    Group group = {.controller = controller, .unified = true};
    FILE *file = open_own("cgroup");
    if (!file)
        return group;
    AUTO_FREE char *line = NULL;
    /* Each line is "number:controllers:path", with no controllers for the unified hierarchy. */
    for (size_t capacity = 0; group.unified && getline(&line, &capacity, file) > 0;) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *path = strsep(&rest, "\n");
        if (path && (!*controllers || is_listed(controllers, controller))) {
            free(group.path);
            group.path = xstrdup(path);
            group.unified = !*controllers;
        }
    }
    fclose(file);
    return group;
}

/* The next field of a line of mountinfo, which writes a space as \040. Past the last, each is empty. */
static char *next_field(char **rest)
{
    char *field = strsep(rest, " \n");
    if (!field)
        return "";
    char *out = field;
    for (const char *in = field; *in; in++) {
        if (*in == '\\' && strspn(in + 1, "01234567") >= 3) {
            *out++ = (char)((in[1] - '0') << 6 | (in[2] - '0') << 3 | (in[3] - '0'));
            in += 3;
        } else {
            *out++ = *in;
        }
    }
    *out = '\0';
    return field;
}

/* Lowers `limit` to that of the group and of each ancestor, as far up as the mount shows them. A container
 * has only its own part of the hierarchy mounted, from `top` down. */
static uint64_t apply_mount(uint64_t limit, const Group *group, const char *top, const char *mount_point,
                            LimitReader read)
{
    const char *below = text_after(group->path, strcmp(top, "/") == 0 ? "" : top);
    if (!below || *below != '/' || text_after(below, "/.."))
        below = "";
    AUTO_FREE char *directory = xasprintf("%s%s%s", root, mount_point, strcmp(below, "/") == 0 ? "" : below);
    char *start = directory + strlen(root) + strlen(mount_point);
    for (bool own = true;; own = false, *strrchr(start, '/') = '\0') {
        uint64_t found = read(directory, group->unified, own);
        limit = found < limit ? found : limit;
        if (!*start)
            return limit;
    }
}

/* A line is "id parent device top mount-point options... - type source options". Returns whether the search
 * is over. */
static bool apply_if_mounted(uint64_t *limit, const Group *group, char *line, LimitReader read)
{
    char *type = strstr(line, group->unified ? " - cgroup2 " : " - cgroup ");
    if (!type ||
        !(group->unified || is_listed(strsep(&(char *){strrchr(type, ' ') + 1}, "\n"), group->controller)))
        return false;
    for (int i = 0; i < 3; i++)
        next_field(&line);
    const char *top = next_field(&line);
    const char *mount_point = next_field(&line);
    *limit = apply_mount(*limit, group, top, mount_point, read);
    /* Elsewhere it may be the host's hierarchy, mounted for a monitor to read, so the search goes on. */
    return text_after(mount_point, "/sys/fs/cgroup") != NULL;
}

static uint64_t apply_control_groups(uint64_t limit, const char *controller, LimitReader read)
{
    Group group = find_group(controller);
    FILE *file = group.path ? open_own("mountinfo") : NULL;
    AUTO_FREE char *line = NULL;
    for (size_t capacity = 0; file && getline(&line, &capacity, file) > 0;) {
        if (apply_if_mounted(&limit, &group, line, read))
            break;
    }
    if (file)
        fclose(file);
    free(group.path);
    return limit;
}

uint64_t machine_memory_bytes(bool in_container)
{
    uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return in_container ? apply_control_groups(physical, "memory", read_memory_limit) : physical;
}

unsigned machine_processors(bool in_container)
{
    cpu_set_t allowed;
    /* The set is too small only on machines with more than CPU_SETSIZE processors. */
    uint64_t count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
    return (unsigned)(in_container ? apply_control_groups(count, "cpu", read_processor_limit) : count);
}

void machine_raise_file_limit(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < files.rlim_max)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}
