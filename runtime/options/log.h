/* The lines that -Xlog and -verbose ask for, in the forms of HotSpot's unified logging. */
#pragma once

#include <stdbool.h>

#include "runtime/base/util.h"

/* Back to the default, which logs nothing. */
void log_reset(void);

/* Applies the text after "-Xlog:", and updates the log_ members of `options`. Returns null, or what is wrong.
 */
MUST_USE const char *log_configure(const char *text);

/* For -Xlog:help. */
void log_print_help(void);

/* Starts the clock and opens the outputs. Returns null, or the reason for failing. */
MUST_USE const char *log_init(void);

/* While the VM runs: whether standard output takes `tags`, and a change to that. */
bool log_is_verbose(const char *tags);
void log_set_verbose(const char *tags, bool on);

/* The four parts of an -Xlog option. Any may be null. */
typedef struct {
    const char *output, *output_options, *selections, *decorators;
} LogChange;

/* For VM.log. A change that fails does nothing. Either way it may append to `report`. */
MUST_USE bool log_change(LogChange change, Buffer *report);
void log_disable(void);
void log_rotate(void);
void log_describe(Buffer *text);

/* Fills in %p, %t and %hn: the process id, the time and the host. The caller frees the result. */
char *log_expand_file_name(const char *name);

/* Writes one line to each output that takes `tags`, such as "class,load". The caller has checked the option.
 * From any thread. */
void log_line(const char *tags, const char *format, ...) PRINTF_LIKE(2);
