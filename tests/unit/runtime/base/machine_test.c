#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "runtime/base/machine.h"
#include "runtime/base/util.h"

#define MB ((uint64_t)1 << 20)
#define OTHER_MOUNT "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
#define UNIFIED_MOUNT OTHER_MOUNT "30 20 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"

static char root[] = "/tmp/weft-machine-XXXXXX";

static void make_root(void)
{
    cr_assert_not_null(mkdtemp(root));
    machine_set_root(root);
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *status,
                        __attribute__((unused)) int type, __attribute__((unused)) struct FTW *place)
{
    return remove(path);
}

static void remove_root(void)
{
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

TestSuite(machine, .init = make_root, .fini = remove_root);

static void put(const char *name, const char *text)
{
    AUTO_FREE char *path = xasprintf("%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0777);
    }
    FILE *file = fopen(path, "we");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void assert_limits(uint64_t memory_bytes, unsigned processors)
{
    unsigned available = machine_processors(false);
    cr_assert_eq(machine_memory_bytes(true), memory_bytes ?: machine_memory_bytes(false));
    cr_assert_eq(machine_processors(true), processors && processors < available ? processors : available);
}

Test(machine, without_limits_it_is_the_whole_machine)
{
    assert_limits(0, 0);
    put("proc/self/cgroup", "0::/\n");
    put("proc/self/mountinfo", UNIFIED_MOUNT);
    put("sys/fs/cgroup/memory.max", "max\n");
    put("sys/fs/cgroup/cpu.max", "max 100000\n");
    assert_limits(0, 0);
}

Test(machine, a_container_with_its_own_namespace)
{
    put("proc/self/cgroup", "0::/\n");
    put("proc/self/mountinfo", UNIFIED_MOUNT);
    put("sys/fs/cgroup/memory.max", "268435456\n");
    put("sys/fs/cgroup/cpu.max", "50000 100000\n");
    assert_limits(256 * MB, 1);
    put("sys/fs/cgroup/cpu.max", "150000 100000\n");
    assert_limits(256 * MB, 2);
}

Test(machine, the_lowest_limit_among_the_ancestors_counts)
{
    put("proc/self/cgroup", "0::/a.slice/b:c.scope/leaf\n");
    put("proc/self/mountinfo", UNIFIED_MOUNT);
    put("sys/fs/cgroup/a.slice/memory.max", "134217728\n");
    put("sys/fs/cgroup/a.slice/b:c.scope/memory.max", "268435456\n");
    put("sys/fs/cgroup/a.slice/b:c.scope/cpu.max", "100000 100000\n");
    put("sys/fs/cgroup/a.slice/b:c.scope/leaf/memory.max", "max\n");
    put("sys/fs/cgroup/a.slice/other/memory.max", "4096\n");
    assert_limits(128 * MB, 1);
}

Test(machine, version_1_mounted_from_the_container_down)
{
    put("proc/self/cgroup", "5:cpuset:/x\n4:memory:/docker/1f/inner\n3:cpu,cpuacct:/docker/1f\n0::/\n");
    put("proc/self/mountinfo",
        OTHER_MOUNT "31 20 0:27 / /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
                    "32 20 0:28 /docker/1f /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n"
                    "33 20 0:29 /docker/1f /sys/fs/cgroup/cpuacct,cpu ro - cgroup cgroup rw,cpu,cpuacct\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("sys/fs/cgroup/cpuacct,cpu/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpuacct,cpu/cpu.cfs_period_us", "100000\n");
    assert_limits(0, 0);
    put("sys/fs/cgroup/memory/inner/memory.limit_in_bytes", "67108864\n");
    put("sys/fs/cgroup/cpuacct,cpu/cpu.cfs_quota_us", "100000\n");
    assert_limits(64 * MB, 1);
}

Test(machine, a_mount_elsewhere_with_a_space_in_its_name)
{
    put("proc/self/cgroup", "0::/job\n");
    put("proc/self/mountinfo", "30 20 0:26 / /control\\040groups rw - cgroup2 none rw\n");
    put("control groups/job/memory.max", "67108864\n");
    assert_limits(64 * MB, 0);
}

Test(machine, a_group_outside_the_namespace_has_the_limits_of_the_mount)
{
    put("proc/self/cgroup", "0::/../outside\n");
    put("proc/self/mountinfo", UNIFIED_MOUNT);
    put("sys/fs/cgroup/memory.max", "67108864\n");
    put("sys/fs/outside/memory.max", "4096\n");
    assert_limits(64 * MB, 0);
}

Test(machine, version_1_with_a_limit_above_the_mount)
{
    put("proc/self/cgroup", "4:memory:/ecs/task/container\n");
    put("proc/self/mountinfo",
        "32 20 0:28 /ecs/task/container /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put("sys/fs/cgroup/memory/memory.stat", "cache 4096\nhierarchical_memory_limit 9223372036854771712\n");
    assert_limits(0, 0);
    put("sys/fs/cgroup/memory/memory.stat",
        "cache 4096\nhierarchical_memory_limit 134217728\nhierarchical_memsw_limit 8192\n");
    assert_limits(128 * MB, 0);
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "67108864\n");
    assert_limits(64 * MB, 0);
}
