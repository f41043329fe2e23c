/* Outputs are set up while the options are parsed, on one thread. Afterwards they change only under
 * `lock`. Every line is at the level "info". */
#include "runtime/options/log.h"

#include <ctype.h>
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
#include "runtime/options/hotspot_flags.h"
#include "runtime/options/options.h"

#define DEFAULT_FILE_COUNT 5
#define MAX_FILE_COUNT 1000
#define DEFAULT_FILE_BYTES ((size_t)20 << 20)

#define LOG_NAMES "gc, class+load, class+init and class+unload"

static const struct {
    const char *tags;
    bool *enabled; /* For any output. */
} logs[] = {
    {"gc", &options.log_gc},
    {"class,load", &options.log_class_load},
    {"class,init", &options.log_class_init},
    {"class,unload", &options.log_class_unload},
};

/* The tags of JDK 17, 21 and 25. Any other is a mistake. */
static const char known_tags[] =
    "add age alloc annotation aot arguments array attach barrier biasedlocking blocks bot breakpoint "
    "bytecode cause cds census class classhisto cleanup codecache compaction compilation condy constantpool "
    "constraints container continuations coops cpu cset data datacreation dcmd decoder defaultmethods "
    "deoptimization dependencies director dump dynamic ergo event exceptions exit fastlock finalizer "
    "fingerprint free freelist gc handshake hashtables heap heapdump humongous ihop iklass indy init "
    "inlinecache inlining install interpreter itables jfr jit jmethod jni jvmci jvmti lambda library link "
    "liveness load loader logging malloc map mark marking membername memops metadata metaspace "
    "methodcomparator methodhandles methodtrace mirror mmu module monitorinflation monitormismatch "
    "monitortable native nestmates nmethod nmt normalize numa objecttagging obsolete oldobject oom oopmap "
    "oops oopstorage os owner page pagesize parser patch path perf periodic phases plab placeholders preempt "
    "preorder preview promotion protectiondomain ptrqueue purge record redefine ref refine region reloc "
    "remset resolve safepoint sampling scavenge sealed setting smr stackbarrier stackmap stacktrace "
    "stackwalk start startup startuptime state stats streaming stringdedup stringtable stubs subclass "
    "survivor suspend sweep symboltable system table task thread throttle time timer tlab tracking training "
    "trimnative unload unmap unshareable update valuebasedclasses verification verify vmmutex vmoperation "
    "vmthread vtables vtablestubs workgang ";

/* In the order in which they are printed. */
typedef enum {
    TIME,
    UTC_TIME,
    UPTIME,
    TIME_MILLIS,
    UPTIME_MILLIS,
    TIME_NANOS,
    UPTIME_NANOS,
    HOST_NAME,
    PID,
    TID,
    LEVEL,
    TAGS,
    DECORATOR_COUNT,
} Decorator;

static const char *const decorator_names[] = {
    [TIME] = "time t ",
    [UTC_TIME] = "utctime utc ",
    [UPTIME] = "uptime u ",
    [TIME_MILLIS] = "timemillis tm ",
    [UPTIME_MILLIS] = "uptimemillis um ",
    [TIME_NANOS] = "timenanos tn ",
    [UPTIME_NANOS] = "uptimenanos un ",
    [HOST_NAME] = "hostname hn ",
    [PID] = "pid p ",
    [TID] = "tid ti ",
    [LEVEL] = "level l ",
    [TAGS] = "tags tg ",
};

typedef struct {
    char *name; /* As given, without "file=". */
    bool is_file;
    unsigned logs, decorators; /* Sets of bits, by index in `logs` and by Decorator. */
    size_t file_count;         /* Full files that are kept; with 0 the file only grows. */
    size_t file_bytes;         /* When a file is full; with 0, never. */
    char *path;
    FILE *file;
    size_t written_bytes, next_archive;
} Output;

static VECTOR(Output) outputs;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int64_t start_nanos;

static void publish_logs(void)
{
    unsigned wanted = 0;
    for (uint32_t i = 0; i < outputs.count; i++)
        wanted |= outputs.items[i].logs;
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        *logs[i].enabled = wanted >> i & 1;
}

void log_reset(void)
{
    while (outputs.count)
        free(outputs.items[--outputs.count].name);
    publish_logs();
}

static Output *output_named(const char *text)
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

static bool log_has_tag(size_t index, const char *tag)
{
    AUTO_FREE char *tags = xasprintf(",%s,", logs[index].tags);
    AUTO_FREE char *wanted = xasprintf(",%s,", tag);
    return strstr(tags, wanted) != NULL;
}

/* Finds the logs that have just the tags in "a+b", or with a final '*' at least those. */
static const char *match_tags(const char *selection, unsigned *matches)
{
    AUTO_FREE char *copy = xstrdup(selection);
    size_t length = strlen(copy);
    bool wildcard = length > 0 && copy[length - 1] == '*';
    copy[length - wildcard] = '\0';
    *matches = (1U << COUNT_OF(logs)) - 1;
    if (strcmp(copy, "all") == 0)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        if (!wildcard && strlen(logs[i].tags) != length)
            *matches &= ~(1U << i);
    }
    for (char *rest = copy; rest;) {
        const char *tag = strsep(&rest, "+");
        if (!hotspot_list_has(known_tags, tag))
            return xasprintf("there is no log tag '%s'", tag);
        for (size_t i = 0; i < COUNT_OF(logs); i++) {
            if (!log_has_tag(i, tag))
                *matches &= ~(1U << i);
        }
    }
    return NULL;
}

/* `selection` is tags[*][=level]. If it asks for logs that Weft lacks, its tags are added to `absent`. */
static const char *select_logs(Output *output, char *selection, Buffer *absent)
{
    const char *tags = strsep(&selection, "=");
    const char *level = selection ?: "info";
    bool enabled = hotspot_list_has("trace debug info ", level);
    if (!enabled && !hotspot_list_has("warning error off ", level))
        return xasprintf("there is no log level '%s'", level);
    unsigned matches;
    const char *problem = match_tags(tags, &matches);
    if (problem)
        return problem;
    /* A log that does not exist is as quiet as was asked. */
    if (enabled && !matches)
        buffer_printf(absent, "%s%s", absent->length ? "," : "", tags);
    output->logs = enabled ? output->logs | matches : output->logs & ~matches;
    return NULL;
}

static const char *select_decorators(Output *output, char *names)
{
    output->decorators = *names ? 0 : 1U << UPTIME | 1U << LEVEL | 1U << TAGS;
    if (!*names || strcmp(names, "none") == 0)
        return NULL;
    while (names) {
        const char *name = strsep(&names, ",");
        Decorator decorator = 0;
        while (decorator < DECORATOR_COUNT && !hotspot_list_has(decorator_names[decorator], name))
            decorator++;
        if (decorator == DECORATOR_COUNT)
            return xasprintf("there is no log decorator '%s'", name);
        output->decorators |= 1U << decorator;
    }
    return NULL;
}

static const char *set_output_option(Output *output, char *value)
{
    const char *name = strsep(&value, "=");
    /* Every message is one line already. */
    if (value && strcmp(name, "foldmultilines") == 0)
        return hotspot_list_has("true false ", value) ? NULL : "foldmultilines is true or false";
    if (value && output->is_file && strcmp(name, "filesize") == 0)
        return options_parse_size(value, &output->file_bytes);
    if (value && output->is_file && strcmp(name, "filecount") == 0)
        return options_parse_size(value, &output->file_count) || output->file_count > MAX_FILE_COUNT
                   ? xasprintf("filecount must be between 0 and %d", MAX_FILE_COUNT)
                   : NULL;
    return xasprintf("the log output %s has no option '%s'", output->name, name);
}

/* Cuts off the text up to a colon that is outside quotes. Past the last field, each is empty. */
static char *next_field(char **rest)
{
    char *field = *rest, *end = field;
    for (bool quoted = false; *end && (quoted || *end != ':'); end++)
        quoted ^= *end == '"';
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return field;
}

static char *to_lower_case(char *text)
{
    for (char *letter = text; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return text;
}

/* selections:output:decorators:output-options */
const char *log_configure(const char *text)
{
    if (strcmp(text, "disable") == 0) {
        log_reset();
        return NULL;
    }
    if (hotspot_list_has("async async:drop async:stall ", text))
        return NULL;
    AUTO_FREE char *copy = xstrdup(text);
    char *rest = copy, all[] = "all";
    char *selections = to_lower_case(next_field(&rest));
    Output *output = output_named(next_field(&rest));
    const char *problem = select_decorators(output, to_lower_case(next_field(&rest)));
    Buffer absent = {0};
    for (selections = *selections ? selections : all; !problem && selections;)
        problem = select_logs(output, strsep(&selections, ","), &absent);
    while (!problem && rest && *rest)
        problem = set_output_option(output, strsep(&rest, ","));
    if (!problem && absent.length)
        embedder_print(stderr, "Ignoring -Xlog:%s: Weft's logs are " LOG_NAMES "\n", absent.bytes);
    free(absent.bytes);
    publish_logs();
    return problem;
}

void log_print_help(void)
{
    embedder_print(stdout,
                   "Usage: -Xlog[:WHAT[:OUTPUT[:DECORATORS[:OPTIONS]]]], or -Xlog:disable\n"
                   "WHAT: TAG[+TAG...][*][=LEVEL],... The logs are " LOG_NAMES ", at the level info.\n"
                   "OUTPUT: stdout, stderr or file=NAME\n"
                   "OPTIONS: filecount=N,filesize=SIZE\n"
                   "DECORATORS: none, or any of");
    for (Decorator decorator = 0; decorator < DECORATOR_COUNT; decorator++)
        embedder_print(stdout, " %.*s", (int)strcspn(decorator_names[decorator], " "),
                       decorator_names[decorator]);
    embedder_print(stdout, "\n");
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

const char *log_init(void)
{
    start_nanos = monotonic_nanos();
    const char *problem = NULL;
    for (Output *output = outputs.items; !problem && output < outputs.items + outputs.count; output++) {
        if (output->is_file)
            problem = open_file(output);
        else
            output->file = strcmp(output->name, "stdout") == 0 ? stdout : stderr;
    }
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
    while (index < COUNT_OF(logs) && strcmp(logs[index].tags, tags) != 0)
        index++;
    return index;
}

static Output *standard_output_locked(void)
{
    Output *output = output_named("stdout");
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
    publish_logs();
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
