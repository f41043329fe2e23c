/* Diagnostic commands: what jcmd and the DiagnosticCommand MBean can ask of the VM. */
#pragma once

#include "runtime/options/tool_options.h"
#include "runtime/stacks/thread.h"

#define MAX_COMMAND_PARAMETERS 12

typedef enum {
    PARAMETER_BOOLEAN,
    PARAMETER_INT,
    PARAMETER_STRING,
} ParameterType;

/* An option is given by its name. Any other parameter may also be given by its position. */
typedef struct {
    const char *name;
    ParameterType type;
    const char *description;
    bool mandatory;
    bool is_keyword; /* An option, though its name does not start with a dash. */
} CommandParameter;

typedef struct {
    const char *text; /* Null if it was not given, and then `number` is 0. */
    int32_t number;   /* Of a boolean or an int. */
} CommandArgument;

typedef struct {
    const char *class_name, *name, *action;
} CommandPermission;

/* Gets an argument for each parameter. Appends its answer, or returns false with the reason in `text` or an
 * exception pending. May collect. */
typedef bool CommandFunction(Thread *t, const CommandArgument *arguments, Buffer *text);

#define COMMAND_FUNCTION(name)                                                                             \
    bool name(__attribute__((unused)) Thread *t, __attribute__((unused)) const CommandArgument *arguments, \
              __attribute__((unused)) Buffer *text)

typedef struct {
    const char *name, *description, *impact;
    CommandFunction *run;
    const CommandPermission *permission; /* That a security manager asks of the MBean's callers, or null. */
    bool attach_only;                    /* The MBean lacks it, since its callers may be on other machines. */
    CommandParameter parameters[MAX_COMMAND_PARAMETERS + 1]; /* Ends with a null name. */
    /* In place of `run`, for one that reads its own words, which end with a null one. `parameters` is then
     * only for the help. */
    bool (*run_words)(Thread *t, const char *const *words, Buffer *text);
} Command;

typedef enum {
    FROM_ATTACH,
    FROM_BEAN,
} CommandSource;

/* Sorted by name, and ends with a null one. */
extern const Command commands[];

static inline bool command_is_offered(const Command *command, CommandSource source)
{
    return source == FROM_ATTACH || !command->attach_only;
}

static inline bool parameter_is_option(const CommandParameter *parameter)
{
    return parameter->name[0] == '-' || parameter->is_keyword;
}

/* "BOOLEAN", "INT" or "STRING". */
const char *parameter_type_name(const CommandParameter *parameter);

/* Null if there is none. */
const Command *command_find(const char *name, CommandSource source);
/* Runs a line such as `GC.heap_dump -all "a file"`, and returns as a CommandFunction does. */
MUST_USE bool command_run_line(Thread *t, const char *line, CommandSource source, Buffer *text);
/* The same for a line that is already in words. They end with a null one. */
MUST_USE bool command_run(Thread *t, const char *const *words, CommandSource source, Buffer *text);

CommandFunction command_help;

/* Appends a line, and returns false. */
bool command_fail(Buffer *text, const char *format, ...) PRINTF_LIKE(2);
/* Appends what the agent's Agent_OnAttach returned, and returns as a CommandFunction does. */
MUST_USE bool command_load_agent(Thread *t, const AgentOption *agent, Buffer *text);
/* Appends the properties that a method of jdk.internal.vm.VMSupport serialises. Can throw. */
MUST_USE bool command_describe_properties(Thread *t, const char *method_name, Buffer *text);
