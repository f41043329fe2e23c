/* What each diagnostic command does. Names, options and layouts are those that scripts know from HotSpot. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "gc/gc.h"
#include "gc/monitoring.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/release.h"
#include "runtime/options/log.h"
#include "runtime/options/options.h"
#include "runtime/options/tool_options.h"
#include "runtime/threads/life_cycle.h"
#include "vm/inspect/flags.h"
#include "vm/inspect/histogram.h"
#include "vm/inspect/native_memory.h"
#include "vm/inspect/thread_dump.h"
#include "vm/jdk/lang/version.h"
#include "vm/jvmti/agents.h"
#include "vm/pack/accounts.h"
#include "vm/pack/record_file.h"
#include "vm/pack/report.h"
#include "vm/process/clock.h"
#include "vm/recorder/recorder.h"
#include "vm/tools/command.h"
#include "vm/tools/heap_dump.h"
#include "vm/tools/management_agent.h"

#define COMMAND(name) static COMMAND_FUNCTION(name)

/* Gives `t` a java.lang.Thread if it has none, as when it was started with the heap full. Can throw. */
static bool prepare_java(Thread *t)
{
    return t->object || thread_create_object(t, "Attach Listener", NULL, true);
}

/* Appends the byte[] that a static method returns. A null one has failed to be found. */
static bool append_answer(Thread *t, Method *method, const Value *arguments, Buffer *text)
{
    Value bytes;
    if (!method || !engine_invoke(t, method, arguments, &bytes))
        return false;
    buffer_append(text, array_data(bytes.ref), (size_t)array_length(bytes.ref));
    return true;
}

bool command_describe_properties(Thread *t, const char *method_name, Buffer *text)
{
    return prepare_java(t) &&
           append_answer(
               t,
               known_method_initialized(t, known_method(t, "jdk/internal/vm/VMSupport", method_name, "()[B")),
               NULL, text);
}

bool command_load_agent(Thread *t, const AgentOption *agent, Buffer *text)
{
    jint status = JNI_OK;
    AUTO_FREE char *problem = prepare_java(t) ? agents_attach(t, agent, &status) : NULL;
    if (problem)
        return command_fail(text, "%s", problem);
    if (!t->exception)
        buffer_printf(text, "return code: %d\n", status);
    return !t->exception;
}

/* -all, -parallel */
COMMAND(class_histogram)
{
    if (!arguments[0].number)
        gc_collect_for(&t->mutator, GC_CAUSE_TOOL);
    histogram_describe(t, text);
    return true;
}

/* -all, -gz, -overwrite, -parallel, filename */
COMMAND(dump_heap)
{
    if (arguments[1].text && (arguments[1].number < 1 || arguments[1].number > MAX_GZIP_LEVEL))
        return command_fail(text, "Compression level out of range (1-9): %d", arguments[1].number);
    AUTO_FREE char *path = heap_dump_expand_path(arguments[4].text);
    buffer_printf(text, "Dumping heap to %s ...\n", path);
    int error =
        heap_dump(t, (HeapDumpRequest){path, !arguments[0].number, (unsigned)arguments[1].number}, text);
    if (error == EEXIST && arguments[2].number)
        return command_fail(text, "Weft never overwrites a file with a heap dump, even with -overwrite");
    return !error;
}

static void describe_method_area(Buffer *text, const char *name, bool of_code)
{
    MethodAreaUsage usage = method_area_usage(of_code);
    buffer_printf(text, " %-15s used %zuK, committed %zuK, reserved %zuK\n", name, usage.used_bytes >> 10,
                  usage.committed_bytes >> 10, usage.max_bytes >> 10);
}

COMMAND(heap_info)
{
    GcStats stats = gc_stats();
    buffer_printf(text, " weft heap       total %zuK, used %zuK, max %zuK\n", stats.committed_bytes >> 10,
                  stats.used_bytes >> 10, stats.max_bytes >> 10);
    buffer_printf(text, "  %" PRIu64 " collections in %" PRIu64 " ms, %" PRIu64 "K allocated\n", stats.cycles,
                  stats.cycle_nanos / NANOS_PER_MILLI, stats.allocated_bytes >> 10);
    describe_method_area(text, "Metaspace", false);
    describe_method_area(text, "Threaded code", true);
    return true;
}

/* -XX:+DisableExplicitGC restrains programs, and not the people who run them. */
COMMAND(collect)
{
    gc_collect_for(&t->mutator, GC_CAUSE_TOOL);
    return true;
}

COMMAND(run_finalization)
{
    Method *run = prepare_java(t) ? KNOWN_METHOD(t, "java/lang/System", "runFinalization", "()V") : NULL;
    return run && engine_invoke(t, run, NULL, NULL);
}

COMMAND(write_record)
{
    AUTO_FREE char *problem = record_write(arguments[0].text);
    if (problem)
        return command_fail(text, "%s", problem);
    buffer_printf(text, "Record written\n");
    return true;
}

COMMAND(report_pack)
{
    if (!options.log_pack)
        return command_fail(text, "This VM was not started with -Xlog:pack");
    pack_report(text);
    if (arguments[0].number)
        pack_report_reset();
    return true;
}

COMMAND(start_local_agent)
{
    return prepare_java(t) && management_agent_start_local(t);
}

COMMAND(start_debugger)
{
    return prepare_java(t) && agents_start_debugger(t, text);
}

/* library, option */
COMMAND(load_agent)
{
    const char *path = arguments[0].text, *option = arguments[1].text, *suffix = strrchr(path, '.');
    if (!suffix || strcmp(suffix, ".jar") != 0)
        return command_load_agent(t, &(AgentOption){path, true, option}, text);
    AUTO_FREE char *jar_and_option = xasprintf("%s%s%s", path, option ? "=" : "", option ?: "");
    return command_load_agent(t, &(AgentOption){"instrument", false, jar_and_option}, text);
}

/* -e, -l */
COMMAND(print_threads)
{
    thread_dump_describe(t, text, arguments[1].number);
    return true;
}

/* -format, -overwrite, filepath */
COMMAND(dump_threads_to_file)
{
    const char *format = arguments[0].text ?: "plain";
    bool json = strcmp(format, "json") == 0;
    if (!release_has(FEATURE_VIRTUAL_THREADS))
        return command_fail(text, "Thread.dump_to_file needs JDK 21 or later; use Thread.print");
    if (!json && strcmp(format, "plain") != 0)
        return command_fail(text, "Unknown format '%s': give plain or json", format);
    if (!prepare_java(t))
        return false;
    Method *dump = known_method_initialized(t, known_method(t, "jdk/internal/vm/ThreadDumper",
                                                            json ? "dumpThreadsToJson" : "dumpThreads",
                                                            "(Ljava/lang/String;Z)[B"));
    AUTO_FREE char *path = heap_dump_expand_path(arguments[2].text);
    Ref file = dump ? string_from_utf8(t, path) : REF_NULL;
    return file && append_answer(t, dump, (Value[]){{.ref = file}, {.i = arguments[1].number}}, text);
}

COMMAND(command_line)
{
    AUTO_FREE char *vm_arguments = tool_options_join_arguments();
    buffer_printf(text, "VM Arguments:\njvm_args: %s\njava_command: %s\njava_class_path (initial): %s\n",
                  vm_arguments, options_property("sun.java.command") ?: "<unknown>",
                  options_property("java.class.path"));
    buffer_printf(text, "Launcher Type: %s\n", options_property("sun.java.launcher") ?: "generic");
    return true;
}

/* -all */
COMMAND(flags)
{
    (arguments[0].number ? flags_describe_all : flags_describe_changed)(text);
    return true;
}

/* flag, value */
COMMAND(set_flag)
{
    Flag flag;
    if (!flag_named(arguments[0].text, &flag))
        return command_fail(text, "flag '%s' does not exist", arguments[0].text);
    if (!flag.setting)
        return command_fail(text, "flag '%s' cannot be changed", flag.name);
    const char *problem = flag_set_from_text(&flag, arguments[1].text ?: "");
    return !problem || command_fail(text, "%s error: %s", flag.name, problem);
}

/* output, output_options, what, decorators, disable, list, rotate */
COMMAND(configure_log)
{
    LogChange change = {arguments[0].text, arguments[1].text, arguments[2].text, arguments[3].text};
    bool changes = change.output || change.output_options || change.selections || change.decorators;
    bool disable = arguments[4].number, list = arguments[5].number, rotate = arguments[6].number;
    if (!changes && !disable && !list && !rotate)
        return command_fail(text, "Give what, output, disable, list or rotate; see 'help VM.log'");
    thread_enter_native(t);
    if (disable)
        log_disable();
    bool done = !changes || log_change(change, text);
    if (rotate)
        log_rotate();
    if (list)
        log_describe(text);
    gc_set_logging(options.log_gc);
    thread_leave_native(t);
    return done;
}

/* summary, scale */
COMMAND(native_memory)
{
    static const char *const scales[] = {"1", "KB", "MB", "GB"};
    for (unsigned i = 0; i < COUNT_OF(scales); i++) {
        if (strcasecmp(arguments[1].text ?: "KB", scales[i]) == 0) {
            native_memory_describe(t, text, 10 * i, i ? scales[i] : "");
            return true;
        }
    }
    return command_fail(text, "scale must be 1, KB, MB or GB, not '%s'", arguments[1].text);
}

COMMAND(system_properties)
{
    return command_describe_properties(t, "serializePropertiesToByteArray", text);
}

/* -date */
COMMAND(uptime)
{
    if (arguments[0].number) {
        int64_t now_millis = clock_wall_nanos() / NANOS_PER_MILLI;
        char date[32], zone[8];
        struct tm now;
        strftime(date, sizeof date, "%FT%T", localtime_r(&(time_t){now_millis / 1000}, &now));
        strftime(zone, sizeof zone, "%z", &now);
        buffer_printf(text, "%s.%03" PRId64 "%s: ", date, now_millis % 1000, zone);
    }
    int64_t millis = clock_uptime_nanos() / NANOS_PER_MILLI;
    buffer_printf(text, "%" PRId64 ".%03" PRId64 " s\n", millis / 1000, millis % 1000);
    return true;
}

COMMAND(version)
{
    AUTO_FREE char *number = version_of_jdk();
    buffer_printf(text, "%s version %s\nJDK %s\n", options_property("java.vm.name"),
                  options_property("java.vm.version"), number);
    return true;
}

static const CommandPermission monitor = {"java.lang.management.ManagementPermission", "monitor"};
static const CommandPermission control = {"java.lang.management.ManagementPermission", "control"};
static const CommandPermission read_properties = {"java.util.PropertyPermission", "*", "read"};
static const CommandPermission read_version = {"java.util.PropertyPermission", "java.vm.version", "read"};

#define STOPS_THE_WORLD "High: stops the program for a time in proportion to its reachable objects"
#define OPTION_ALL                                        \
    {                                                     \
        "-all", PARAMETER_BOOLEAN, "Do not collect first" \
    }
#define OPTION_PARALLEL                                                       \
    {                                                                         \
        "-parallel", PARAMETER_INT, "Has no effect: one thread does the work" \
    }

#define KEYWORD(name, type, description)                        \
    {                                                           \
        name, PARAMETER_##type, description, .is_keyword = true \
    }

#define RECORDING_FILE \
    KEYWORD("filename", STRING, "A file or a folder; %p stands for the process's id, and %t for the time")

/* clang-format off */
const Command commands[] = {
    {"GC.class_histogram", "Count the reachable objects of each class.", STOPS_THE_WORLD, class_histogram,
     &monitor, .parameters = {OPTION_ALL, OPTION_PARALLEL}},
    {"GC.heap_dump", "Write the reachable objects to a new file, in HPROF.", STOPS_THE_WORLD, dump_heap,
     .attach_only = true, .parameters = {
         OPTION_ALL,
         {"-gz", PARAMETER_INT, "Compress with gzip, at a level from 1 to 9"},
         {"-overwrite", PARAMETER_BOOLEAN, "Has no effect: a file that exists is an error"},
         OPTION_PARALLEL,
         {"filename", PARAMETER_STRING, "The file to create; %p stands for the process's id", true}}},
    {"GC.heap_info", "Print the use of the heap and of the method area.", "Low", heap_info, &monitor},
    {"GC.run", "Collect the whole heap.", "Medium: the program runs meanwhile", collect},
    {"GC.run_finalization", "Call System.runFinalization().", "Medium", run_finalization},
    {"JFR.check", "List the flight recordings.", "Low", .run_words = recorder_check, .attach_only = true,
     .parameters = {
         KEYWORD("name", STRING, "Only the one of this name or number"),
         KEYWORD("verbose", BOOLEAN, "With the settings of their events")}},
    {"JFR.dump", "Write a flight recording to a file. It goes on.", "Low", .run_words = recorder_dump,
     .attach_only = true, .parameters = {
         KEYWORD("name", STRING, "Its name or number; by default, the one that reaches furthest back"),
         RECORDING_FILE,
         KEYWORD("maxage", STRING, "Only so far back, such as 10m"),
         KEYWORD("maxsize", STRING, "Only so much, such as 20m")}},
    {"JFR.start", "Start a flight recording. EVENT#SETTING=VALUE changes one event.", "Low",
     .run_words = recorder_start, .attach_only = true, .parameters = {
         KEYWORD("name", STRING, "Its name"),
         RECORDING_FILE,
         KEYWORD("settings", STRING, "default, profile, none or a .jfc file"),
         KEYWORD("delay", STRING, "Start after this time, such as 30s"),
         KEYWORD("duration", STRING, "Stop and write it after this time"),
         KEYWORD("maxage", STRING, "Drop what is older than this"),
         KEYWORD("maxsize", STRING, "Drop the oldest part beyond this size"),
         KEYWORD("disk", BOOLEAN, "With false, keep it in memory"),
         KEYWORD("dumponexit", BOOLEAN, "Write it when the program ends")}},
    {"JFR.stop", "Stop a flight recording, and write it if it has a file.", "Low", .run_words = recorder_stop,
     .attach_only = true, .parameters = {
         {"name", PARAMETER_STRING, "Its name or number", true, true},
         RECORDING_FILE}},
    {"JVMTI.agent_load", "Load an agent.", "Depends on the agent", load_agent, .attach_only = true,
     .parameters = {
         {"library", PARAMETER_STRING, "The path of a jar or of a native library", true},
         {"option", PARAMETER_STRING, "What to pass to the agent"}}},
    {"ManagementAgent.start_local", "Start the JMX connector for tools on this machine.", "Low",
     start_local_agent, .attach_only = true},
    {"Pack.record", "Write the record that -Xrecord has gathered so far.", "Low", write_record, .attach_only = true,
     .parameters = {{"filename", PARAMETER_STRING, "The file to write, if not the option's; %p stands for the process's id"}}},
    {"Pack.report", "Print the methods that run from the pack and those that do not. Needs -Xlog:pack.", "Low", report_pack, .attach_only = true,
     .parameters = {{"-reset", PARAMETER_BOOLEAN, "Then start counting time again"}}},
    {"Thread.dump_to_file", "Write the stacks of all threads, virtual ones too, to a file.",
     "Medium: depends on the number of threads", dump_threads_to_file, .attach_only = true, .parameters = {
         {"-format", PARAMETER_STRING, "plain, or json"},
         {"-overwrite", PARAMETER_BOOLEAN, "Replace a file that exists"},
         {"filepath", PARAMETER_STRING, "The file to create; %p stands for the process's id", true}}},
    {"Thread.print", "Print each thread's stack and locks, and any deadlocks.",
     "Medium: depends on the number of threads", print_threads, &monitor, .parameters = {
         {"-e", PARAMETER_BOOLEAN, "Has no effect"},
         {"-l", PARAMETER_BOOLEAN, "Search the heap for the java.util.concurrent locks that each owns"}}},
    {"VM.command_line", "Print the command line that started the VM.", "Low", command_line, &monitor},
    {"VM.flags", "Print the flags that do not have their defaults.", "Low", flags, &monitor,
     .parameters = {{"-all", PARAMETER_BOOLEAN, "The whole table, with the flags that have their defaults"}}},
    {"VM.log", "Change or list what is logged, as -Xlog would.", "Low", configure_log, .attach_only = true,
     .parameters = {
         KEYWORD("output", STRING, "stdout, stderr, a file, or #N from the list"),
         KEYWORD("output_options", STRING, "filecount=N,filesize=SIZE"),
         KEYWORD("what", STRING, "Tags and levels, such as gc or class+load=off"),
         KEYWORD("decorators", STRING, "What starts each line, such as time,tags"),
         KEYWORD("disable", BOOLEAN, "Turn all logs off, and close their files"),
         KEYWORD("list", BOOLEAN, "Print the outputs and what each takes"),
         KEYWORD("rotate", BOOLEAN, "Start new files")}},
    {"VM.native_memory", "Print the process's memory by use.", "Low", native_memory, &monitor, .parameters = {
         KEYWORD("summary", BOOLEAN, "The only report, and the default"),
         KEYWORD("scale", STRING, "1, KB, MB or GB")}},
    {"VM.set_flag", "Change a manageable flag.", "Low", set_flag, &control, .parameters = {
         {"flag", PARAMETER_STRING, "Its name", true},
         {"value", PARAMETER_STRING, "Its new value"}}},
    {"VM.start_java_debugging", "Let a debugger attach, if the jdwp agent was given onjcmd=y.", "Low",
     start_debugger, .attach_only = true},
    {"VM.system_properties", "Print the system properties.", "Low", system_properties, &read_properties},
    {"VM.uptime", "Print how long the VM has run.", "Low", uptime,
     .parameters = {{"-date", PARAMETER_BOOLEAN, "Start with the date and time"}}},
    {"VM.version", "Print the versions of the VM and the JDK.", "Low", version, &read_version},
    {"help", "List the commands, or describe one.", "Low", command_help, .parameters = {
         {"-all", PARAMETER_BOOLEAN, "Say what each command does"},
         {"command", PARAMETER_STRING, "The command to describe"}}},
    {0},
};
/* clang-format on */
