#include "runtime/options/tool_options.h"

#include <string.h>

#include "runtime/options/options.h"
#include "runtime/options/properties.h"

#define UNUSED __attribute__((unused))
#define MAX_RECORDED_DEPTH 2048

ToolOptions tool_options;

const char *tool_options_check_agent(const AgentOption *agent)
{
    return *agent->library ? NULL : "expected the name of an agent";
}

/* `value` is library[=arguments]. */
static const char *add_native_agent(const char *value, bool is_path)
{
    char *arguments = xstrdup(value);
    const char *library = strsep(&arguments, "=");
    AgentOption agent = {library, is_path, arguments};
    VECTOR_PUSH(&tool_options.agents, agent);
    return tool_options_check_agent(&agent);
}

const char *tool_options_add_agent_library(const char *value, UNUSED void *target)
{
    return add_native_agent(value, false);
}

const char *tool_options_add_agent_path(const char *value, UNUSED void *target)
{
    return add_native_agent(value, true);
}

const char *tool_options_add_debugger(const char *value, UNUSED void *target)
{
    AUTO_FREE char *agent = xasprintf("jdwp=%s", value);
    return add_native_agent(agent, false);
}

const char *tool_options_add_java_agent(const char *value, UNUSED void *target)
{
    if (!*value)
        return "expected the path of a jar";
    properties_add_numbered("jdk.module.addmods", "java.instrument");
    AUTO_FREE char *agent = xasprintf("instrument=%s", value);
    return add_native_agent(agent, false);
}

const char *tool_options_allow_dynamic_agents(UNUSED const char *value, UNUSED void *target)
{
    tool_options.dynamic_agents = tool_options.dynamic_agents_chosen = true;
    return NULL;
}

const char *tool_options_parse_gzip_level(const char *value, void *target)
{
    if (value[0] < '0' || value[0] > '0' + MAX_GZIP_LEVEL || value[1])
        return "expected a compression level from 0 to 9";
    *(unsigned *)target = (unsigned)(value[0] - '0');
    return NULL;
}

const char *tool_options_add_recording(const char *value, UNUSED void *target)
{
    VECTOR_PUSH(&tool_options.recordings, xstrdup(value));
    return NULL;
}

/* HotSpot's other settings size its buffers. */
const char *tool_options_configure_recorder(const char *value, UNUSED void *target)
{
    AUTO_FREE char *copy = xstrdup(value);
    for (char *rest = copy; rest;) {
        const char *setting = strsep(&rest, ","), *text;
        size_t depth;
        if ((text = text_after(setting, "repository="))) {
            tool_options.recording_folder = xstrdup(text);
        } else if ((text = text_after(setting, "stackdepth="))) {
            if (options_parse_size(text, &depth) || depth == 0)
                return "stackdepth must be a number above 0";
            tool_options.recorded_depth = depth < MAX_RECORDED_DEPTH ? (uint32_t)depth : MAX_RECORDED_DEPTH;
        }
    }
    return NULL;
}

char *tool_options_join_arguments(void)
{
    Buffer text = {0};
    for (uint32_t i = 0; i < options.arguments.count; i++)
        buffer_printf(&text, "%s%s", i ? " " : "", options.arguments.items[i]);
    return text.bytes ?: xstrdup("");
}
