/* measure DESCRIPTOR COMMAND...: runs the command, and writes what it cost to the descriptor as one JSON
 * object. A child starts with its parent's peak memory, so the parent must be this small.
 *
 * It leads a process group of its own, which it ends if whoever started it dies. */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* Counts in user mode, in every thread and child of the command. Negative if the kernel will not. */
static int open_counter(uint64_t event)
{
    struct perf_event_attr attributes = {
        .type = PERF_TYPE_HARDWARE,
        .size = sizeof attributes,
        .config = event,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = 1,
        .inherit = 1,
        .enable_on_exec = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

/* A counter that had to share the hardware is scaled up to the whole run. */
static void report_counter(int report, const char *name, int counter)
{
    struct {
        uint64_t count, enabled_nanos, running_nanos;
    } reading;
    if (counter >= 0 && read(counter, &reading, sizeof reading) == sizeof reading && reading.running_nanos)
        dprintf(report, ", \"%s\": %.0f", name,
                (double)reading.count * (double)reading.enabled_nanos / (double)reading.running_nanos);
}

static void end_group(__attribute__((unused)) int number)
{
    kill(-getpid(), SIGKILL);
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: measure DESCRIPTOR COMMAND...\n", stderr);
        return 1;
    }
    int report = (int)strtol(argv[1], NULL, 10);
    fcntl(report, F_SETFD, FD_CLOEXEC);
    signal(SIGUSR1, end_group);
    prctl(PR_SET_PDEATHSIG, SIGUSR1);
    int cycles = open_counter(PERF_COUNT_HW_CPU_CYCLES);
    int branch_misses = open_counter(PERF_COUNT_HW_BRANCH_MISSES);

    double start_s = now_s();
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        perror(argv[2]);
        _exit(127);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
        perror("measure");
        return 1;
    }
    double wall_s = now_s() - start_s;

    dprintf(report, "{\"status\": %d, \"wall_s\": %.6f, \"cpu_s\": %.6f, \"peak_mib\": %.3f",
            WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), wall_s,
            seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime), (double)usage.ru_maxrss / 1024);
    report_counter(report, "cycles", cycles);
    report_counter(report, "branch_misses", branch_misses);
    dprintf(report, "}\n");
    return 0;
}
