#include "runtime/log.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "runtime/options.h"
#include "runtime/util.h"

static FILE *output;
static int64_t start_nanos;

const char *log_init(void)
{
    start_nanos = monotonic_nanos();
    if (strcmp(options.log_path, "stdout") == 0)
        output = stdout;
    else if (strcmp(options.log_path, "stderr") == 0)
        output = stderr;
    else
        output = fopen(options.log_path, "we");
    return output ? NULL : xasprintf("Cannot open the log file %s: %s", options.log_path, strerror(errno));
}

void log_line(const char *tags, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = xvasprintf(format, arguments);
    va_end(arguments);
    fprintf(output, "[%.3fs][%s] %s\n", (double)(monotonic_nanos() - start_nanos) / 1e9, tags, text);
    fflush(output);
}
