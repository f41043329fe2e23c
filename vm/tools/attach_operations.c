/* Most operations are older spellings of diagnostic commands. */
#include "vm/tools/attach_operations.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "vm/inspect/flags.h"
#include "vm/tools/command.h"
#include "vm/tools/dump_file.h"

#define OPERATION(name)                                 \
    static bool name(__attribute__((unused)) Thread *t, \
                     __attribute__((unused)) const char *const *arguments, Buffer *text)

#define RUN(t, text, ...) command_run(t, (const char *[]){__VA_ARGS__, NULL}, FROM_ATTACH, text)

/* The option that stands for jmap's "-live" or "-all". */
static const char *scope_option(const char *argument)
{
    return strcmp(argument, "-all") == 0 ? "-all=true" : "-all=false";
}

OPERATION(run_command)
{
    return command_run_line(t, arguments[0], FROM_ATTACH, text);
}

/* jstack's options */
OPERATION(dump_threads)
{
    return RUN(t, text, "Thread.print", strchr(arguments[0], 'l') ? "-l=true" : "-l=false");
}

/* file, -live or -all, compression level */
OPERATION(dump_heap)
{
    AUTO_FREE char *file = xasprintf("filename=%s", arguments[0]);
    AUTO_FREE char *level = *arguments[2] ? xasprintf("-gz=%s", arguments[2]) : NULL;
    return RUN(t, text, "GC.heap_dump", file, scope_option(arguments[1]), level);
}

static bool save(Thread *t, const char *path, const Buffer *contents, Buffer *text)
{
    DumpFile file;
    thread_enter_native(t);
    if (dump_file_create(&file, path, 0)) {
        dump_file_put_bytes(&file, contents->bytes, contents->length);
        if (dump_file_close(&file))
            buffer_printf(text, "Heap inspection file created: %s\n", path);
    }
    thread_leave_native(t);
    return !file.error || command_fail(text, "Unable to write %s: %s", path, strerror(file.error));
}

/* -live or -all, file, threads */
OPERATION(count_objects)
{
    const char *path = arguments[1];
    Buffer table = {0};
    bool done = RUN(t, *path ? &table : text, "GC.class_histogram", scope_option(arguments[0])) &&
                (!*path || save(t, path, &table, text));
    free(table.bytes);
    return done;
}

OPERATION(system_properties)
{
    return RUN(t, text, "VM.system_properties");
}

OPERATION(agent_properties)
{
    return command_describe_properties(t, "serializeAgentPropertiesToByteArray", text);
}

/* name */
OPERATION(print_flag)
{
    Flag flag;
    if (!flag_named(arguments[0], &flag))
        return command_fail(text, "no such flag '%s'", arguments[0]);
    flag_describe(&flag, text);
    buffer_printf(text, "\n");
    return true;
}

/* name, value */
OPERATION(set_flag)
{
    AUTO_FREE char *value = xasprintf("value=%s", arguments[1]);
    return RUN(t, text, "VM.set_flag", arguments[0], value);
}

/* library, whether that is a path, the agent's arguments */
OPERATION(load_agent)
{
    return command_load_agent(
        t, &(AgentOption){arguments[0], strcmp(arguments[1], "true") == 0, arguments[2]}, text);
}

static void describe_exception(Buffer *text, Ref exception)
{
    Ref message = object_get_ref(exception, KNOWN_OFFSET("java/lang/Throwable", "detailMessage"));
    AUTO_FREE char *detail = message ? string_to_utf8(message) : NULL;
    buffer_printf(text, "%s%s%s\n", class_external_name(object_class(exception)), detail ? ": " : "",
                  detail ?: "");
}

bool attach_perform(Thread *t, const char *operation, const char *const *arguments, Buffer *text)
{
    static const struct {
        const char *name;
        bool (*perform)(Thread *t, const char *const *arguments, Buffer *text);
    } operations[] = {
        {"agentProperties", agent_properties},
        {"dumpheap", dump_heap},
        {"inspectheap", count_objects},
        {"jcmd", run_command},
        {"load", load_agent},
        {"printflag", print_flag},
        {"properties", system_properties},
        {"setflag", set_flag},
        {"threaddump", dump_threads},
    };
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (strcmp(operations[i].name, operation) != 0)
            continue;
        bool done = operations[i].perform(t, arguments, text);
        if (t->exception)
            describe_exception(text, exception_take(t));
        return done;
    }
    return command_fail(text, "Weft does not support the operation '%s'", operation);
}
