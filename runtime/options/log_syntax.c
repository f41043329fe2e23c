/* Reads the text of -Xlog, and says how to write it. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/embedder.h"
#include "runtime/options/hotspot_flags.h"
#include "runtime/options/log.h"
#include "runtime/options/log_output.h"
#include "runtime/options/options.h"

#define MAX_FILE_COUNT 1000

#define LOG_NAMES "gc, class+load, class+init, class+unload and pack"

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

static bool log_has_tag(size_t index, const char *tag)
{
    AUTO_FREE char *tags = xasprintf(",%s,", log_kinds[index].tags);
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
    *matches = (1U << LOG_KIND_COUNT) - 1;
    if (strcmp(copy, "all") == 0)
        return NULL;
    for (size_t i = 0; i < LOG_KIND_COUNT; i++) {
        if (!wildcard && strlen(log_kinds[i].tags) != length)
            *matches &= ~(1U << i);
    }
    for (char *rest = copy; rest;) {
        const char *tag = strsep(&rest, "+");
        if (!hotspot_list_has(known_tags, tag) && strcmp(tag, "pack") != 0)
            return xasprintf("there is no log tag '%s'", tag);
        for (size_t i = 0; i < LOG_KIND_COUNT; i++) {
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

const char *log_apply(Output *output, LogChange change, Buffer *remarks)
{
    AUTO_FREE char *selections = xstrdup(change.selections && *change.selections ? change.selections : "all");
    AUTO_FREE char *decorators = xstrdup(change.decorators ?: "");
    AUTO_FREE char *output_options = xstrdup(change.output_options ?: "");
    const char *problem = select_decorators(output, to_lower_case(decorators));
    Buffer absent = {0};
    /* An output that is open keeps its logs, unless others are named. */
    if (change.selections || !output->file)
        for (char *rest = to_lower_case(selections); !problem && rest;)
            problem = select_logs(output, strsep(&rest, ","), &absent);
    for (char *rest = output_options; !problem && rest && *rest;)
        problem = set_output_option(output, strsep(&rest, ","));
    if (!problem && absent.length)
        buffer_printf(remarks, "Ignoring -Xlog:%s: Weft's logs are " LOG_NAMES "\n", absent.bytes);
    free(absent.bytes);
    return problem;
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
    char *rest = copy;
    LogChange change = {.selections = next_field(&rest)};
    change.output = next_field(&rest);
    change.decorators = next_field(&rest);
    change.output_options = rest;
    Buffer remarks = {0};
    const char *problem = log_apply(log_output_named(change.output), change, &remarks);
    if (remarks.length)
        embedder_print(stderr, "%s", remarks.bytes);
    free(remarks.bytes);
    log_publish();
    return problem;
}

void log_describe_output(const Output *output, unsigned number, Buffer *text)
{
    buffer_printf(text, " #%u: %s%s all=off", number, output->is_file ? "file=" : "", output->name);
    for (size_t i = 0; i < LOG_KIND_COUNT; i++) {
        AUTO_FREE char *tags = xstrdup(log_kinds[i].tags);
        for (char *comma; (comma = strchr(tags, ','));)
            *comma = '+';
        if (output->logs >> i & 1)
            buffer_printf(text, ",%s=info", tags);
    }
    const char *separator = " ";
    for (Decorator decorator = 0; decorator < DECORATOR_COUNT; decorator++) {
        const char *names = decorator_names[decorator];
        if (output->decorators >> decorator & 1) {
            buffer_printf(text, "%s%.*s", separator, (int)strcspn(names, " "), names);
            separator = ",";
        }
    }
    buffer_printf(text, "%s", output->decorators ? "" : " none");
    if (output->is_file)
        buffer_printf(text, " filecount=%zu,filesize=%zu", output->file_count, output->file_bytes);
    buffer_printf(text, "\n");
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
