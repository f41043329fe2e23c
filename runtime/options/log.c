/* Outputs are set up while the options are parsed, on one thread. Afterwards they change only under
 * `lock`. Every line is at the level "info". */
#include "runtime/options/log.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "runtime/base/embedder.h"
#include "runtime/base/util.h"
#include "runtime/options/log_output.h"
#include "runtime/options/options.h"

#define FIRST_FILE_NUMBER 2
#define DEFAULT_FILE_COUNT 5
#define DEFAULT_FILE_BYTES ((size_t)20 << 20)

const LogKind log_kinds[LOG_KIND_COUNT] = {
    {"gc", &options.log_gc},
    {"class,load", &options.log_class_load},
    {"class,init", &options.log_class_init},
    {"class,unload", &options.log_class_unload},
    {"pack", &options.log_pack, true},
};

static VECTOR(Output) outputs;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int64_t start_nanos;
static bool changed_by_tool;

void log_publish(void)
{
    unsigned wanted = 0;
    for (uint32_t i = 0; i < outputs.count; i++)
        wanted |= outputs.items[i].logs;
    for (size_t i = 0; i < LOG_KIND_COUNT; i++)
        if (!changed_by_tool || !log_kinds[i].needs_start)
            *log_kinds[i].enabled = wanted >> i & 1;
}

static void forget(Output *output)
{
    if (output->is_file && output->file)
        fclose(output->file);
    free(output->name);
    free(output->path);
}

void log_reset(void)
{
    while (outputs.count)
        forget(&outputs.items[--outputs.count]);
    log_publish();
}

Output *log_output_named(const char *text)
{
    /* HotSpot numbers its outputs, and these two come first. */
    text = strcmp(text, "#0") == 0 ? "stdout" : strcmp(text, "#1") == 0 ? "stderr" : text;
    bool is_file = *text && strcmp(text, "stdout") != 0 && strcmp(text, "stderr") != 0;
    const char *name = *text ? text_after(text, "file=") ?: text : "stdout";
    size_t length = strlen(name);
    int quotes = length >= 2 && *name == '"' && name[length - 1] == '"';
    char *bare = xasprintf("%.*s", (int)length - 2 * quotes, name + quotes);
    for (uint32_t i = 0; i < outputs.count; i++) {
        if (outputs.items[i].is_file == is_file && strcmp(outputs.items[i].name, bare) == 0) {
            free(bare);
            return &outputs.items[i];
        }
    }
    VECTOR_PUSH(&outputs, (Output){.name = bare,
                                   .is_file = is_file,
                                   .file_count = DEFAULT_FILE_COUNT,
                                   .file_bytes = DEFAULT_FILE_BYTES});
    return &outputs.items[outputs.count - 1];
}

char *log_expand_file_name(const char *name)
{
    char started[32], host[HOST_NAME_MAX + 1] = "";
    struct tm local;
    (void)strftime(started, sizeof started, "%Y-%m-%d_%H-%M-%S", localtime_r(&(time_t){time(NULL)}, &local));
    gethostname(host, sizeof host);
    Buffer path = {0};
    buffer_append(&path, "", 0);
    for (const char *rest; *name; name = rest) {
        if ((rest = text_after(name, "%p"))) {
            buffer_printf(&path, "%d", getpid());
        } else if ((rest = text_after(name, "%t"))) {
            buffer_printf(&path, "%s", started);
        } else if ((rest = text_after(name, "%hn"))) {
            buffer_printf(&path, "%s", host);
        } else {
            buffer_append(&path, name, 1);
            rest = name + 1;
        }
    }
    return path.bytes;
}

static char *archive_path(const Output *output, size_t number)
{
    return xasprintf("%s.%0*zu", output->path, snprintf(NULL, 0, "%zu", output->file_count - 1), number);
}

/* The first number that no earlier run used, else that of the oldest file. */
static size_t first_archive(const Output *output)
{
    size_t oldest = 0;
    int64_t oldest_nanos = INT64_MAX;
    for (size_t number = 0; number < output->file_count; number++) {
        AUTO_FREE char *path = archive_path(output, number);
        struct stat status;
        if (stat(path, &status) != 0)
            return number;
        int64_t nanos = status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec;
        if (nanos < oldest_nanos) {
            oldest = number;
            oldest_nanos = nanos;
        }
    }
    return oldest;
}

static bool archive(Output *output)
{
    AUTO_FREE char *path = archive_path(output, output->next_archive);
    if (rename(output->path, path) != 0)
        return false;
    output->next_archive = (output->next_archive + 1) % output->file_count;
    return true;
}

static const char *open_file(Output *output)
{
    output->path = log_expand_file_name(output->name);
    struct stat status;
    bool exists = stat(output->path, &status) == 0;
    /* A pipe, a device, or a link such as /dev/stdout must stay where it is. */
    bool is_stream = exists && (!S_ISREG(status.st_mode) || text_after(output->path, "/dev/") ||
                                text_after(output->path, "/proc/"));
    if (is_stream)
        output->file_count = 0;
    output->next_archive = first_archive(output);
    if (exists && output->file_count)
        archive(output);
    else if (exists && !is_stream && truncate(output->path, 0) != 0)
        return xasprintf("Cannot empty the log file %s: %s", output->path, strerror(errno));
    /* Appending loses nothing if the earlier log could not be renamed. */
    output->file = fopen(output->path, "ae");
    return output->file ? NULL : xasprintf("Cannot open the log file %s: %s", output->path, strerror(errno));
}

static const char *open_output(Output *output)
{
    if (output->is_file)
        return open_file(output);
    output->file = strcmp(output->name, "stdout") == 0 ? stdout : stderr;
    return NULL;
}

const char *log_init(void)
{
    start_nanos = monotonic_nanos();
    const char *problem = NULL;
    for (Output *output = outputs.items; !problem && output < outputs.items + outputs.count; output++)
        problem = open_output(output);
    return problem;
}

static void describe_time(Buffer *line, struct timespec now, bool in_utc)
{
    struct tm parts;
    char date[32], zone[8];
    (in_utc ? gmtime_r : localtime_r)(&now.tv_sec, &parts);
    (void)strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%S", &parts);
    (void)strftime(zone, sizeof zone, "%z", &parts);
    buffer_printf(line, "[%s.%03ld%s]", date, now.tv_nsec / 1000000, zone);
}

static void decorate(Buffer *line, Decorator decorator, const char *tags)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    long long nanos = monotonic_nanos(), up_nanos = nanos - start_nanos;
    char host[HOST_NAME_MAX + 1] = "";
    switch (decorator) {
    case TIME:
    case UTC_TIME:
        describe_time(line, now, decorator == UTC_TIME);
        break;
    case UPTIME:
        buffer_printf(line, "[%.3fs]", (double)up_nanos / 1e9);
        break;
    case TIME_MILLIS:
    case UPTIME_MILLIS:
        buffer_printf(line, "[%lldms]",
                      decorator == TIME_MILLIS ? now.tv_sec * 1000 + now.tv_nsec / 1000000
                                               : up_nanos / 1000000);
        break;
    case TIME_NANOS:
    case UPTIME_NANOS:
        buffer_printf(line, "[%lldns]", decorator == TIME_NANOS ? nanos : up_nanos);
        break;
    case HOST_NAME:
        gethostname(host, sizeof host);
        buffer_printf(line, "[%s]", host);
        break;
    case PID:
    case TID:
        buffer_printf(line, "[%d]", decorator == PID ? getpid() : gettid());
        break;
    default:
        buffer_printf(line, "[%s]", decorator == LEVEL ? "info" : tags);
    }
}

/* If no new file can be opened, lines go on into the old one, and the next line tries again. */
static void rotate_locked(Output *output)
{
    if (!archive(output) && errno != ENOENT)
        return;
    FILE *file = fopen(output->path, "ae");
    if (!file)
        return;
    fclose(output->file);
    output->file = file;
    output->written_bytes = 0;
}

static void write_locked(Output *output, const char *tags, const char *text)
{
    Buffer line = {0};
    for (Decorator decorator = 0; decorator < DECORATOR_COUNT; decorator++) {
        if (output->decorators >> decorator & 1)
            decorate(&line, decorator, tags);
    }
    buffer_printf(&line, "%s%s\n", line.length ? " " : "", text);
    if (output->is_file) {
        fputs(line.bytes, output->file);
        fflush(output->file);
    } else {
        embedder_print(output->file, "%s", line.bytes);
    }
    free(line.bytes);
    output->written_bytes += line.length;
    if (output->is_file && output->file_count && output->file_bytes &&
        output->written_bytes >= output->file_bytes)
        rotate_locked(output);
}

static size_t index_of(const char *tags)
{
    size_t index = 0;
    while (index < LOG_KIND_COUNT && strcmp(log_kinds[index].tags, tags) != 0)
        index++;
    return index;
}

static Output *standard_output_locked(void)
{
    Output *output = log_output_named("stdout");
    if (!output->file)
        output->decorators = 1U << UPTIME | 1U << LEVEL | 1U << TAGS;
    output->file = stdout;
    return output;
}

bool log_is_verbose(const char *tags)
{
    pthread_mutex_lock(&lock);
    bool on = standard_output_locked()->logs >> index_of(tags) & 1;
    pthread_mutex_unlock(&lock);
    return on;
}

void log_set_verbose(const char *tags, bool on)
{
    unsigned bit = 1U << index_of(tags);
    pthread_mutex_lock(&lock);
    Output *output = standard_output_locked();
    output->logs = on ? output->logs | bit : output->logs & ~bit;
    log_publish();
    pthread_mutex_unlock(&lock);
}

/* Files count from 2, in the order in which they were named. Null if there is no such file. */
static Output *file_numbered_locked(unsigned long number)
{
    unsigned long next = FIRST_FILE_NUMBER;
    VECTOR_EACH (output, &outputs)
        if (output->is_file && next++ == number)
            return output;
    return NULL;
}

/* Works on a copy, so that a mistake changes nothing. */
static bool change_locked(LogChange change, Buffer *report)
{
    const char *name = change.output ?: "";
    unsigned long number = *name == '#' ? strtoul(name + 1, NULL, 10) : 0;
    uint32_t old_count = outputs.count;
    Output *output = number >= FIRST_FILE_NUMBER ? file_numbered_locked(number) : log_output_named(name);
    if (!output) {
        buffer_printf(report, "There is no log output %s\n", name);
        return false;
    }
    Output changed = *output;
    const char *problem = log_apply(&changed, change, report);
    if (output->file && !change.decorators)
        changed.decorators = output->decorators;
    if (!problem && !changed.file)
        problem = open_output(&changed);
    if (problem) {
        buffer_printf(report, "%s\n", problem);
        if (outputs.count > old_count) {
            forget(&changed);
            outputs.count--;
        }
        return false;
    }
    if (changed.file_count)
        changed.next_archive %= changed.file_count;
    *output = changed;
    log_publish();
    return true;
}

bool log_change(LogChange change, Buffer *report)
{
    pthread_mutex_lock(&lock);
    changed_by_tool = true;
    bool done = change_locked(change, report);
    pthread_mutex_unlock(&lock);
    return done;
}

void log_disable(void)
{
    pthread_mutex_lock(&lock);
    changed_by_tool = true;
    log_reset();
    pthread_mutex_unlock(&lock);
}

void log_rotate(void)
{
    pthread_mutex_lock(&lock);
    VECTOR_EACH (output, &outputs)
        if (output->is_file && output->file_count)
            rotate_locked(output);
    pthread_mutex_unlock(&lock);
}

void log_describe(Buffer *text)
{
    unsigned next = FIRST_FILE_NUMBER;
    buffer_printf(text, "Log output configuration:\n");
    pthread_mutex_lock(&lock);
    VECTOR_EACH (output, &outputs)
        log_describe_output(output, output->is_file ? next++ : output->file == stderr, text);
    pthread_mutex_unlock(&lock);
}

void log_line(const char *tags, const char *format, ...)
{
    size_t index = index_of(tags);
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = xvasprintf(format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&lock);
    for (uint32_t i = 0; i < outputs.count; i++) {
        if (outputs.items[i].logs >> index & 1)
            write_locked(&outputs.items[i], tags, text);
    }
    pthread_mutex_unlock(&lock);
}
