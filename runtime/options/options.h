/* The VM's options. They are parsed once, before any thread starts, and then only read. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "runtime/base/shell_commands.h"
#include "runtime/base/util.h"
#include "runtime/options/option_words.h"

#define DEFAULT_STACK_BYTES ((size_t)1 << 20)
/* The range of what -Xss or a Thread's constructor gets. */
#define THREAD_MIN_STACK_BYTES ((size_t)128 << 10)
#define THREAD_MAX_STACK_BYTES ((size_t)1 << 30)

typedef struct {
    char *key, *value;
} Property;

typedef struct {
    char *name; /* A class, or a package without its "..."; with dots. */
    bool is_package, enabled;
} AssertionRule;

typedef enum {
    VERIFY_NONE,
    VERIFY_REMOTE,
    VERIFY_ALL,
} VerifyMode;

typedef struct {
    const char *java_home;
    VECTOR(Property) properties;           /* Every system property that the VM supplies; no key twice. */
    VECTOR(char *) arguments;              /* As RuntimeMXBean.getInputArguments reports them. */
    VECTOR(AssertionRule) assertion_rules; /* In command-line order. */
    bool user_assertions, system_assertions;
    const char *error_file; /* -XX:ErrorFile as given, or null. */
    ShellCommands on_error, on_out_of_memory;
    bool dump_core;    /* Else a crash ends with status 1, and not by SIGABRT. */
    bool skip_program; /* An option asked for a report, and for the VM to exit after it. */
    bool exit_on_out_of_memory, crash_on_out_of_memory;
    size_t max_metaspace_bytes; /* 0 sets no limit. */
    uint32_t max_trace_depth;
    bool in_container, unload_classes, raise_file_limit, check_jni, print_flags, output_to_stderr;
    size_t min_heap_bytes, max_heap_bytes, stack_bytes;
    unsigned processors;   /* At start-up. */
    bool processors_given; /* By a flag, so that the machine is never asked. */
    double max_heap_percent, small_heap_percent, min_heap_percent; /* Of memory, where no size is given. */
    VerifyMode verify;
    bool enable_preview, helpful_npe_messages, reduce_signals, disable_explicit_gc, disable_finalization;
    bool log_gc, log_class_load, log_class_init, log_class_unload, log_pack;
    bool gc_verify, gc_stress; /* -Xgc:verify, -Xgc:stress */
    bool wide_refs;            /* -Xgc:wide, or the size of the heap */
    bool decode_eager;         /* -Xdecode:eager */
    const char *print_code;    /* The text after -Xprint:code=, or null. */
    const char *profile_path;  /* The text after -Xprof:, or null. */
    const char *pack_path;     /* The text after -Xpack:, or null. */
    const char *record_path;   /* The text after -Xrecord:, or null. */
    const char *passes;        /* The text after -Xopt:, or null. */
    const char *dispatch;      /* The text after -Xdispatch:, or null. */
    const char *stats;         /* The file after -Xstats:, "" for standard error, or null. */
    const char *trace;         /* The text after -Xtrace:, or null. */
} Options;

extern Options options;

/* Fills `options`. With `lenient`, unknown options are skipped. Returns null, or what is wrong. */
MUST_USE const char *options_parse(const OptionWords *words, bool lenient);
/* Whether the heap needs wider references than this library has. Then options_parse has read only the heap's
 * options, and has had no other effect. */
bool options_need_wide_vm(void);
/* Reads a size such as "64m". Returns null, or what is wrong with it. */
MUST_USE const char *options_parse_size(const char *text, size_t *bytes);
/* Records the JDK's place, and the properties that follow from it and from its release. */
void options_set_java_home(const char *path, int release_number);

/* Null if the VM supplies no such property. */
const char *options_property(const char *key);

/* Where the VM's own reports go: standard output, unless -XX:+DisplayVMOutputToStderr is given. */
FILE *options_report_file(void);
