/* The command line. Each option is a row of one table; what the table lacks is either one of HotSpot's tuning
 * flags or an error. */
#include "runtime/options/options.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cpu_names.h"
#include "gc/gc.h"
#include "runtime/base/embedder.h"
#include "runtime/base/machine.h"
#include "runtime/options/compile_commands.h"
#include "runtime/options/heap_size.h"
#include "runtime/options/hotspot_flags.h"
#include "runtime/options/log.h"
#include "runtime/options/properties.h"
#include "runtime/options/tool_options.h"

#define DEFAULT_TRACE_DEPTH 1024
#define MAX_TRACE_DEPTH (1 << 27)

Options options;

/* Settings that only go into working out others. */
static struct {
    HeapSizeInputs heap;
    bool ignore_unrecognized, print_gc, print_given_flags, print_each_flag;
    const char *gc_log_path;
} inputs;

/* Takes the text after the option's name, and the row's target. Returns null, or what is wrong with it. */
typedef const char *(*OptionParser)(const char *value, void *target);

static const char *turn_on(__attribute__((unused)) const char *value, void *target)
{
    *(bool *)target = true;
    return NULL;
}

static const char *turn_off(__attribute__((unused)) const char *value, void *target)
{
    *(bool *)target = false;
    return NULL;
}

static const char *parse_text(const char *value, void *target)
{
    *(const char **)target = xstrdup(value);
    return NULL;
}

const char *options_parse_size(const char *text, size_t *bytes)
{
    static const char units[] = "kmgt";
    const char *problem = "expected a size, such as 512k, 64m or 2g";
    if (!isdigit((unsigned char)*text))
        return problem;
    char *end;
    errno = 0;
    size_t number = strtoull(text, &end, tolower((unsigned char)text[1]) == 'x' ? 16 : 10);
    const char *unit = *end ? strchr(units, tolower((unsigned char)*end)) : NULL;
    if (end[unit != NULL] != '\0')
        return problem;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    if (errno || number > (size_t)INT64_MAX >> shift)
        return "the size is too large";
    *bytes = number << shift;
    return NULL;
}

static const char *parse_size(const char *value, void *target)
{
    return options_parse_size(value, target);
}

/* HotSpot's default, which scripts copy, is the largest number there is. */
static const char *parse_limit(const char *value, void *target)
{
    return parse_size(strcmp(value, "18446744073709551615") == 0 ? "0" : value, target);
}

static const char *parse_max_heap(const char *value, void *target)
{
    const char *problem = parse_size(value, target);
    if (problem)
        return problem;
    if (*(size_t *)target > GC_MAX_WIDE_HEAP_BYTES)
        return xasprintf("the heap can be at most %zug", GC_MAX_WIDE_HEAP_BYTES >> 30);
    return *(size_t *)target < MIN_HEAP_BYTES
               ? xasprintf("the heap must be at least %zum", MIN_HEAP_BYTES >> 20)
               : NULL;
}

static const char *parse_stack_size(const char *value, void *target)
{
    size_t *bytes = target;
    const char *problem = parse_size(value, bytes);
    if (problem)
        return problem;
    if (*bytes == 0)
        *bytes = DEFAULT_STACK_BYTES;
    if (*bytes < THREAD_MIN_STACK_BYTES || *bytes > THREAD_MAX_STACK_BYTES)
        return xasprintf("a stack must be between %zuk and %zug", THREAD_MIN_STACK_BYTES >> 10,
                         THREAD_MAX_STACK_BYTES >> 30);
    return NULL;
}

static const char *parse_stack_kilobytes(const char *value, void *target)
{
    size_t kilobytes;
    const char *problem = parse_size(value, &kilobytes);
    if (problem)
        return problem;
    AUTO_FREE char *size = xasprintf("%zuk", kilobytes);
    return parse_stack_size(size, target);
}

static const char *parse_percentage(const char *value, void *target)
{
    char *end;
    double percent = strtod(value, &end);
    if (end == value || *end || !(percent >= 0 && percent <= 100))
        return "expected a percentage between 0 and 100";
    *(double *)target = percent;
    return NULL;
}

static const char *parse_fraction(const char *value, void *target)
{
    size_t divisor;
    if (parse_size(value, &divisor) || divisor == 0)
        return "expected a number above 0";
    *(double *)target = 100 / (double)divisor;
    return NULL;
}

/* 0 sets no limit, but for that on the size of an array. */
static const char *parse_trace_depth(const char *value, void *target)
{
    size_t depth;
    if (parse_size(value, &depth))
        return "expected a number of frames";
    *(uint32_t *)target = depth == 0 || depth > MAX_TRACE_DEPTH ? MAX_TRACE_DEPTH : (uint32_t)depth;
    return NULL;
}

/* As on HotSpot, the commands of several such options all run. */
static const char *add_commands(const char *value, void *target)
{
    shell_commands_add(target, value);
    return NULL;
}

/* -1 and 0 leave it to the machine. */
static const char *parse_processors(const char *value, void *target)
{
    char *end;
    long count = strtol(value, &end, 10);
    if (end == value || *end || count < -1 || count > INT32_MAX)
        return "expected a number of processors";
    *(unsigned *)target = count < 0 ? 0 : (unsigned)count;
    return NULL;
}

static const char *parse_verify(const char *value, void *target)
{
    static const char *const modes[] = {
        [VERIFY_NONE] = ":none", [VERIFY_REMOTE] = ":remote", [VERIFY_ALL] = ":all"};
    for (VerifyMode mode = VERIFY_NONE; mode <= VERIFY_ALL; mode++) {
        if (strcmp(*value ? value : ":all", modes[mode]) == 0) {
            *(VerifyMode *)target = mode;
            return NULL;
        }
    }
    return "expected none, remote or all";
}

static const char *parse_property(const char *value, __attribute__((unused)) void *target)
{
    AUTO_FREE char *key = xstrdup(value);
    char *rest = key;
    strsep(&rest, "=");
    properties_set(key, rest ? rest : "");
    return NULL;
}

/* For these four, the target is the name of a property. */
static const char *set_property(const char *value, void *target)
{
    properties_set(target, value);
    return NULL;
}

static const char *parse_unsafe_access(const char *value, void *target)
{
    static const char *const choices[] = {"allow", "warn", "debug", "deny"};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (strcmp(value, choices[i]) == 0)
            return set_property(value, target);
    return "the choices are allow, warn, debug and deny";
}

static const char *add_numbered_property(const char *value, void *target)
{
    properties_add_numbered(target, value);
    return NULL;
}

static const char *extend_path_property(const char *value, void *target)
{
    properties_extend_path(target, value);
    return NULL;
}

static const char *set_size_property(const char *value, void *target)
{
    size_t bytes;
    const char *problem = parse_size(value, &bytes);
    if (problem)
        return problem;
    AUTO_FREE char *digits = xasprintf("%zu", bytes);
    return set_property(digits, target);
}

static const char *parse_patch(const char *value, void *target)
{
    return strchr(value, '=') ? add_numbered_property(value, target) : "expected module=path";
}

static const char *add_assertion_rule(const char *value, bool enabled)
{
    AssertionRule rule = {.name = xstrdup(value), .enabled = enabled};
    size_t length = strlen(value);
    rule.is_package = length >= 3 && strcmp(value + length - 3, "...") == 0;
    if (rule.is_package)
        rule.name[length - 3] = '\0';
    VECTOR_PUSH(&options.assertion_rules, rule);
    return NULL;
}

static const char *enable_assertions(const char *value, __attribute__((unused)) void *target)
{
    return add_assertion_rule(value, true);
}

static const char *disable_assertions(const char *value, __attribute__((unused)) void *target)
{
    return add_assertion_rule(value, false);
}

static const char *parse_log(const char *value, __attribute__((unused)) void *target)
{
    return log_configure(value);
}

/* The target is the text after "-Xlog:" that the option stands for. */
static const char *log_selection(__attribute__((unused)) const char *value, void *target)
{
    return log_configure(target);
}

/* The target is the text after "-Xverify" that the option stands for. */
static const char *set_verification(__attribute__((unused)) const char *value, void *target)
{
    return parse_verify(target, &options.verify);
}

/* For the folders of extensions, which went with Java 8. Scripts still pass them empty. */
static const char *refuse_folders(const char *value, void *target)
{
    if (*value && strcmp(value, "\"\"") != 0)
        return "it is not supported; use the class path or --upgrade-module-path";
    return set_property(value, target);
}

static const char *ignore_illegal_access(const char *value, __attribute__((unused)) void *target)
{
    embedder_print(stderr, "Ignoring option --illegal-access=%s; support was removed in 17.0\n", value);
    return NULL;
}

static const char *print_flags_only(__attribute__((unused)) const char *value,
                                    __attribute__((unused)) void *target)
{
    options.print_flags = options.skip_program = true;
    return NULL;
}

static const char *print_version_only(__attribute__((unused)) const char *value,
                                      __attribute__((unused)) void *target)
{
    embedder_print(stdout,
                   VM_NAME " (" WEFT_VERSION ") for linux-" CPU_JAVA_NAME ", built with " COMPILER_NAME "\n");
    options.skip_program = true;
    return NULL;
}

static const char *print_log_help_only(__attribute__((unused)) const char *value,
                                       __attribute__((unused)) void *target)
{
    log_print_help();
    options.skip_program = true;
    return NULL;
}

typedef struct {
    const char *name; /* With a final '*', a value follows. */
    OptionParser parse;
    void *target;
} OptionRow;

#define SWITCH(name, target)           \
    {"-XX:+" name, turn_on, target},   \
    {                                  \
        "-XX:-" name, turn_off, target \
    }

/* All that decides the width of references. */
static const OptionRow heap_rows[] = {
    {"-Xms*", parse_size, &options.min_heap_bytes},
    {"-Xmx*", parse_max_heap, &options.max_heap_bytes},
    {"-XX:InitialHeapSize=*", parse_size, &options.min_heap_bytes},
    {"-XX:MinHeapSize=*", parse_size, &options.min_heap_bytes},
    {"-XX:MaxHeapSize=*", parse_max_heap, &options.max_heap_bytes},
    {"-XX:MaxRAM=*", parse_size, &inputs.heap.memory_bytes},
    {"-XX:InitialRAMPercentage=*", parse_percentage, &options.min_heap_percent},
    {"-XX:MaxRAMPercentage=*", parse_percentage, &options.max_heap_percent},
    {"-XX:MinRAMPercentage=*", parse_percentage, &options.small_heap_percent},
    {"-XX:InitialRAMFraction=*", parse_fraction, &options.min_heap_percent},
    {"-XX:MaxRAMFraction=*", parse_fraction, &options.max_heap_percent},
    {"-XX:DefaultMaxRAMFraction=*", parse_fraction, &options.max_heap_percent},
    {"-XX:MinRAMFraction=*", parse_fraction, &options.small_heap_percent},
    {"-XX:ErgoHeapSizeLimit=*", parse_size, &inputs.heap.default_limit_bytes},
    SWITCH("UseContainerSupport", &options.in_container),
    {"-Xgc:wide", turn_on, &options.wide_refs},
};

static const OptionRow rows[] = {
    {"-Djava.endorsed.dirs=*", refuse_folders, "java.endorsed.dirs"},
    {"-Djava.ext.dirs=*", refuse_folders, "java.ext.dirs"},
    {"-D*", parse_property},

    {"-Xss*", parse_stack_size, &options.stack_bytes},
    {"-XX:ThreadStackSize=*", parse_stack_kilobytes, &options.stack_bytes},
    {"-XX:AutoBoxCacheMax=*", set_size_property, "java.lang.Integer.IntegerCache.high"},
    {"-XX:MaxDirectMemorySize=*", set_size_property, "sun.nio.MaxDirectMemorySize"},
    {"-XX:MaxMetaspaceSize=*", parse_limit, &options.max_metaspace_bytes},
    {"-XX:OnOutOfMemoryError=*", add_commands, &options.on_out_of_memory},
    SWITCH("ExitOnOutOfMemoryError", &options.exit_on_out_of_memory),
    SWITCH("CrashOnOutOfMemoryError", &options.crash_on_out_of_memory),
    SWITCH("ClassUnloading", &options.unload_classes),
    {"-Xnoclassgc", turn_off, &options.unload_classes},
    SWITCH("MaxFDLimit", &options.raise_file_limit),
    {"-XX:ActiveProcessorCount=*", parse_processors, &options.processors},

    {"--module-path=*", set_property, "jdk.module.path"},
    {"--upgrade-module-path=*", set_property, "jdk.module.upgrade.path"},
    {"--limit-modules=*", set_property, "jdk.module.limitmods"},
    {"--add-modules=*", add_numbered_property, "jdk.module.addmods"},
    {"--add-opens=*", add_numbered_property, "jdk.module.addopens"},
    {"--add-exports=*", add_numbered_property, "jdk.module.addexports"},
    {"--add-reads=*", add_numbered_property, "jdk.module.addreads"},
    {"--enable-native-access=*", add_numbered_property, "jdk.module.enable.native.access"},
    {"--illegal-native-access=*", set_property, "jdk.module.illegal.native.access"},
    {"--sun-misc-unsafe-memory-access=*", parse_unsafe_access, "sun.misc.unsafe.memory.access"},
    {"--illegal-access=*", ignore_illegal_access},
    {"--patch-module=*", parse_patch, "jdk.module.patch"},
    {"-Xbootclasspath/a:*", extend_path_property, "jdk.boot.class.path.append"},

    {"-ea", turn_on, &options.user_assertions},
    {"-enableassertions", turn_on, &options.user_assertions},
    {"-da", turn_off, &options.user_assertions},
    {"-disableassertions", turn_off, &options.user_assertions},
    {"-ea:*", enable_assertions},
    {"-enableassertions:*", enable_assertions},
    {"-da:*", disable_assertions},
    {"-disableassertions:*", disable_assertions},
    {"-esa", turn_on, &options.system_assertions},
    {"-enablesystemassertions", turn_on, &options.system_assertions},
    {"-dsa", turn_off, &options.system_assertions},
    {"-disablesystemassertions", turn_off, &options.system_assertions},

    {"--enable-preview", turn_on, &options.enable_preview},
    {"--finalization=enabled", turn_off, &options.disable_finalization},
    {"--finalization=disabled", turn_on, &options.disable_finalization},
    {"-Xverify*", parse_verify, &options.verify},
    {"-noverify", set_verification, ":none"},
    {"-Xfuture", set_verification, ":all"},
    {"-XX:+BytecodeVerificationLocal", set_verification, ":all"},
    {"-XX:-BytecodeVerificationRemote", set_verification, ":none"},
    {"-XX:ErrorFile=*", parse_text, &options.error_file},
    {"-XX:OnError=*", add_commands, &options.on_error},
    SWITCH("CreateCoredumpOnCrash", &options.dump_core),
    SWITCH("CreateMinidumpOnCrash", &options.dump_core),
    {"-Xcheck:jni", turn_on, &options.check_jni},
    SWITCH("CheckJNICalls", &options.check_jni),
    {"-Xrs", turn_on, &options.reduce_signals},
    SWITCH("ReduceSignalUsage", &options.reduce_signals),
    SWITCH("DisableExplicitGC", &options.disable_explicit_gc),
    SWITCH("ShowCodeDetailsInExceptionMessages", &options.helpful_npe_messages),
    {"-XX:MaxJavaStackTraceDepth=*", parse_trace_depth, &options.max_trace_depth},
    SWITCH("PrintCommandLineFlags", &inputs.print_given_flags),
    SWITCH("PrintVMOptions", &inputs.print_each_flag),
    SWITCH("PrintFlagsFinal", &options.print_flags),
    {"-XX:+PrintFlagsInitial", print_flags_only},
    {"-Xinternalversion", print_version_only},
    SWITCH("DisplayVMOutputToStderr", &options.output_to_stderr),
    SWITCH("IgnoreUnrecognizedVMOptions", &inputs.ignore_unrecognized),

    {"-Xlog", log_selection, "all"},
    {"-Xlog:help", print_log_help_only},
    {"-Xlog:*", parse_log},
    {"-Xloggc:*", parse_text, &inputs.gc_log_path},
    SWITCH("PrintGC", &inputs.print_gc),
    SWITCH("PrintGCDetails", &inputs.print_gc),
    {"-verbose", log_selection, "class+load,class+unload"},
    {"-verbose:class", log_selection, "class+load,class+unload"},
    {"-verbose:gc", log_selection, "gc"},

    {"-Xgc:stress", turn_on, &options.gc_stress},
    {"-Xgc:verify", turn_on, &options.gc_verify},
    {"-Xdecode:eager", turn_on, &options.decode_eager},
    {"-Xdecode:lazy", turn_off, &options.decode_eager},
    {"-Xprint:code=*", parse_text, &options.print_code},
    {"-Xdispatch:*", parse_text, &options.dispatch},
    {"-Xprof:*", parse_text, &options.profile_path},
    {"-Xpack:*", parse_text, &options.pack_path},
    {"-Xrecord:*", parse_text, &options.record_path},
    {"-Xstats", parse_text, &options.stats},
    {"-Xstats:*", parse_text, &options.stats},
    {"-Xtrace:*", parse_text, &options.trace},
    {"-Xopt:*", parse_text, &options.passes},
    {"-XX:CompileCommand=*", compile_commands_add},
    {"-XX:CompileCommandFile=*", compile_commands_add_file},

    {"-javaagent:*", tool_options_add_java_agent},
    {"-agentlib:*", tool_options_add_agent_library},
    {"-agentpath:*", tool_options_add_agent_path},
    {"-Xrunjdwp:*", tool_options_add_debugger},
    {"-XX:+EnableDynamicAgentLoading", tool_options_allow_dynamic_agents},
    {"-XX:-EnableDynamicAgentLoading", turn_off, &tool_options.dynamic_agents},
    SWITCH("UsePerfData", &tool_options.perf_data),
    SWITCH("PerfDisableSharedMem", &tool_options.perf_data_private),
    SWITCH("DisableAttachMechanism", &tool_options.attach_disabled),
    SWITCH("StartAttachListener", &tool_options.attach_at_start),
    SWITCH("PrintClassHistogram", &tool_options.histogram_on_quit),
    SWITCH("PrintConcurrentLocks", &tool_options.locks_on_quit),
    {"-XX:NativeMemoryTracking=summary", turn_on, &tool_options.memory_summary},
    {"-XX:StartFlightRecording", tool_options_add_recording},
    {"-XX:StartFlightRecording=*", tool_options_add_recording},
    {"-XX:StartFlightRecording:*", tool_options_add_recording},
    {"-XX:FlightRecorderOptions", tool_options_configure_recorder},
    {"-XX:FlightRecorderOptions=*", tool_options_configure_recorder},
    {"-XX:FlightRecorderOptions:*", tool_options_configure_recorder},
    SWITCH("HeapDumpOnOutOfMemoryError", &tool_options.dump_on_out_of_memory),
    {"-XX:HeapDumpPath=*", parse_text, &tool_options.dump_path},
    {"-XX:HeapDumpGzipLevel=*", tool_options_parse_gzip_level, &tool_options.dump_gzip_level},
};

/* The option's value if `row` is its row, else null. */
static const char *match(const OptionRow *row, const char *option)
{
    size_t length = strcspn(row->name, "*");
    if (strncmp(option, row->name, length) != 0)
        return NULL;
    return row->name[length] == '*' || option[length] == '\0' ? option + length : NULL;
}

static const OptionRow *find_row(const OptionRow *table, size_t count, const char *option)
{
    for (const OptionRow *row = table; row < table + count; row++) {
        if (match(row, option))
            return row;
    }
    return NULL;
}

static const char *apply_row(const OptionRow *row, const char *option)
{
    const char *problem = row->parse(match(row, option), row->target);
    return problem ? xasprintf("Invalid option %s: %s", option, problem) : NULL;
}

/* It prints and opens nothing. */
static const char *parse_heap_options(const OptionWords *words)
{
    VECTOR_EACH (word, words) {
        const OptionRow *row = find_row(heap_rows, COUNT_OF(heap_rows), *word);
        const char *problem = row ? apply_row(row, *word) : NULL;
        if (problem)
            return problem;
    }
    return heap_size_choose(inputs.heap);
}

static const char *parse_option(const char *option, bool lenient)
{
    const OptionRow *row = find_row(rows, COUNT_OF(rows), option);
    if (row)
        return apply_row(row, option);
    if (find_row(heap_rows, COUNT_OF(heap_rows), option))
        return NULL;
    static const char *const problems[] = {
        [HOTSPOT_IGNORED] = "Weft has no such feature",
        [HOTSPOT_ARCHIVE_JOB] = "Weft uses no class archive, so there is nothing to do",
        [HOTSPOT_UNSUPPORTED] = "Weft does not do what this HotSpot option promises",
        [HOTSPOT_NEEDS_SIGN] = "expected + or - before the name, and no value",
        [HOTSPOT_NEEDS_NUMBER] = "expected a number as its value, and no + or -",
        [HOTSPOT_NEEDS_TEXT] = "expected a value, and no + or -",
    };
    HotSpotFlag kind = hotspot_flag_classify(option);
    bool may_skip = lenient || inputs.ignore_unrecognized;
    options.skip_program |= kind == HOTSPOT_ARCHIVE_JOB;
    if (kind == HOTSPOT_IGNORED || kind == HOTSPOT_ARCHIVE_JOB || (may_skip && kind == HOTSPOT_UNSUPPORTED)) {
        embedder_print(stderr, "Ignoring option %s: %s\n", option, problems[kind]);
        return NULL;
    }
    if (kind == HOTSPOT_HARMLESS || may_skip)
        return NULL;
    return kind == HOTSPOT_UNKNOWN ? xasprintf("Unrecognized option: %s", option)
                                   : xasprintf("Invalid option %s: %s", option, problems[kind]);
}

/* The flags from before -Xlog share one log, whatever their order. */
static const char *configure_old_gc_log(void)
{
    AUTO_FREE char *text =
        inputs.gc_log_path ? xasprintf("gc:file=\"%s\"", inputs.gc_log_path) : xstrdup("gc");
    return inputs.gc_log_path || inputs.print_gc ? log_configure(text) : NULL;
}

static void print_given_flags(void)
{
    Buffer line = {0};
    buffer_printf(&line, "-XX:InitialHeapSize=%zu -XX:MaxHeapSize=%zu", options.min_heap_bytes,
                  options.max_heap_bytes);
    for (uint32_t i = 0; i < options.arguments.count; i++) {
        const char *flag = text_after(options.arguments.items[i], "-XX:");
        if (flag)
            buffer_printf(&line, " -XX:%s", flag);
        if (flag && inputs.print_each_flag)
            embedder_print(options_report_file(), "VM option '%s'\n", flag);
    }
    if (inputs.print_given_flags)
        embedder_print(options_report_file(), "%s\n", line.bytes);
    free(line.bytes);
}

/* The launcher's own ways of passing on the class path and the program's arguments. */
static bool comes_from_launcher(const char *option)
{
    return text_after(option, "-Djava.class.path=") || text_after(option, "-Dsun.java.command=") ||
           text_after(option, "-Dsun.java.launcher");
}

static const char *parse_words(const OptionWords *words, bool lenient)
{
    /* It covers the options before it too. */
    for (uint32_t i = 0; i < words->count; i++)
        inputs.ignore_unrecognized |= strcmp(words->items[i], "-XX:+IgnoreUnrecognizedVMOptions") == 0;
    for (uint32_t i = 0; i < words->count; i++) {
        const char *problem = parse_option(words->items[i], lenient);
        if (problem)
            return problem;
        if (!comes_from_launcher(words->items[i]))
            VECTOR_PUSH(&options.arguments, xstrdup(words->items[i]));
    }
    return NULL;
}

const char *options_parse(const OptionWords *words, bool lenient)
{
    options = (Options){.stack_bytes = DEFAULT_STACK_BYTES,
                        .max_heap_percent = HEAP_PERCENT_NOT_GIVEN,
                        .small_heap_percent = 50,
                        .verify = VERIFY_REMOTE,
                        .dump_core = true,
                        .helpful_npe_messages = true,
                        .max_trace_depth = DEFAULT_TRACE_DEPTH,
                        .in_container = true,
                        .unload_classes = true,
                        .raise_file_limit = true};
    log_reset();
    compile_commands_reset();
    tool_options = TOOL_OPTIONS_DEFAULT;
    inputs = (__typeof__(inputs)){0};

    const char *problem = parse_heap_options(words);
    if (problem || options_need_wide_vm())
        return problem;
    problem = parse_words(words, lenient);
    if (problem)
        return problem;

    properties_describe_vm();
    options.processors_given = options.processors;
    if (!options.processors_given)
        options.processors = machine_processors(options.in_container);
    problem = configure_old_gc_log();
    if (!problem && (inputs.print_given_flags || inputs.print_each_flag))
        print_given_flags();
    return problem;
}

bool options_need_wide_vm(void)
{
    return options.wide_refs && !GC_WIDE_REFS;
}

FILE *options_report_file(void)
{
    return options.output_to_stderr ? stderr : stdout;
}
