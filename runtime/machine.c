#include "runtime/machine.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/util.h"

#define CGROUP_ROOT "/sys/fs/cgroup"
#define UNLIMITED UINT64_MAX

/* The limit that one control group sets. */
typedef uint64_t (*LimitReader)(const char *directory, bool unified);

/* The positive number that is word `index` of a file; otherwise, as for "max" and -1, UNLIMITED. */
static uint64_t read_number(const char *directory, const char *name, int index)
{
    AUTO_FREE char *path = xasprintf("%s/%s", directory, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return UNLIMITED;
    char line[64];
    char *word = fgets(line, sizeof line, file);
    fclose(file);
    for (; word && index > 0; index--)
        word = strchr(word + 1, ' ');
    long long number = word ? strtoll(word, NULL, 10) : 0;
    return number > 0 ? (uint64_t)number : UNLIMITED;
}

static uint64_t read_memory_limit(const char *directory, bool unified)
{
    return read_number(directory, unified ? "memory.max" : "memory.limit_in_bytes", 0);
}

static uint64_t read_processor_limit(const char *directory, bool unified)
{
    uint64_t quota = read_number(directory, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    if (quota == UNLIMITED)
        return UNLIMITED;
    uint64_t period = read_number(directory, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    return period == UNLIMITED ? UNLIMITED : (quota + period - 1) / period;
}

/* Lowers `limit` to that of a group and of each ancestor. A container often sees only the last of them. */
static uint64_t apply_ancestors(uint64_t limit, const char *controllers, const char *group, LimitReader read)
{
    bool unified = *controllers == '\0';
    AUTO_FREE char *directory = xasprintf(CGROUP_ROOT "%s%s%s", unified ? "" : "/", controllers,
                                          strcmp(group, "/") == 0 ? "" : group);
    while (strlen(directory) >= strlen(CGROUP_ROOT)) {
        uint64_t own = read(directory, unified);
        limit = own < limit ? own : limit;
        *strrchr(directory, '/') = '\0';
    }
    return limit;
}

static uint64_t apply_control_groups(uint64_t limit, const char *controller, LimitReader read)
{
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file)
        return limit;
    AUTO_FREE char *line = NULL;
    /* Each line is "number:controllers:group", with no controllers for the unified hierarchy. */
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (group && (*controllers == '\0' || strstr(controllers, controller)))
            limit = apply_ancestors(limit, controllers, group, read);
    }
    fclose(file);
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
