/* The options that concern monitoring tools, heap dumps and agents. options_parse fills them. */
#pragma once

#include <stdbool.h>

#include "runtime/base/util.h"

typedef struct {
    const char *library; /* A path, or the "name" of a libname.so that is to be searched for. */
    bool is_path;
    const char *arguments; /* Null for none. */
} AgentOption;

typedef struct {
    VECTOR(AgentOption) agents; /* In command-line order. */
    bool dynamic_agents, dynamic_agents_chosen;
    bool perf_data, perf_data_private;
    bool attach_disabled, attach_at_start;
    bool histogram_on_quit, locks_on_quit; /* What SIGQUIT prints besides the threads. */
    bool memory_summary;                   /* Only shown as a flag: VM.native_memory works without it. */
    bool dump_on_out_of_memory;
    const char *dump_path; /* A file or a folder, or null. */
    unsigned dump_gzip_level;
    VECTOR(char *) recordings;    /* The text after each -XX:StartFlightRecording. */
    const char *recording_folder; /* For their chunks, or null. */
    uint32_t recorded_depth;
} ToolOptions;

#define TOOL_OPTIONS_DEFAULT ((ToolOptions){.dynamic_agents = true, .perf_data = true, .recorded_depth = 64})
#define MAX_GZIP_LEVEL 9

extern ToolOptions tool_options;

/* Parsers for the table of options. Each takes the text after the option's name, and returns null or what is
 * wrong with it. */
const char *tool_options_add_java_agent(const char *value, void *target);
const char *tool_options_add_agent_library(const char *value, void *target);
const char *tool_options_add_agent_path(const char *value, void *target);
const char *tool_options_add_debugger(const char *value, void *target);
const char *tool_options_allow_dynamic_agents(const char *value, void *target);
const char *tool_options_add_recording(const char *value, void *target);
const char *tool_options_configure_recorder(const char *value, void *target);
const char *tool_options_parse_gzip_level(const char *value, void *target);

/* Null, or why that agent cannot run. */
const char *tool_options_check_agent(const AgentOption *agent);

/* The VM's options as tools show them, between spaces. The caller frees it. */
char *tool_options_join_arguments(void);
