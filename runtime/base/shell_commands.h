/* The commands of -XX:OnError and -XX:OnOutOfMemoryError. */
#pragma once

#include "runtime/base/util.h"

/* Empty when zeroed. They are expanded beforehand, since a process that has crashed cannot allocate. */
typedef struct {
    char *given;             /* Or null. */
    VECTOR(char *) expanded; /* Each for one shell. */
} ShellCommands;

/* `text` has commands between semicolons, in which %p is the process's id and %% a percent sign. */
void shell_commands_add(ShellCommands *commands, const char *text);

/* Runs each to its end, and reports it as the work of the flag `flag_name`. A signal handler may call it. */
void shell_commands_run(const ShellCommands *commands, const char *flag_name,
                        void (*print_line)(const char *format, ...) PRINTF_LIKE(1));
