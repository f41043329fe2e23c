#include "runtime/base/shell_commands.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Null for a command that is blank. */
static char *expand(const char *text)
{
    Buffer command = {0};
    for (text += strspn(text, " "); *text; text++) {
        if (text[0] == '%' && text[1] == 'p') {
            buffer_printf(&command, "%d", getpid());
            text++;
        } else {
            buffer_append(&command, text, 1);
            text += text[0] == '%' && text[1] == '%';
        }
    }
    return command.bytes;
}

void shell_commands_add(ShellCommands *commands, const char *text)
{
    AUTO_FREE char *earlier = commands->given;
    commands->given = earlier ? xasprintf("%s;%s", earlier, text) : xstrdup(text);
    AUTO_FREE char *copy = xstrdup(text);
    for (char *rest = copy; rest;) {
        char *command = expand(strsep(&rest, ";"));
        if (command)
            VECTOR_PUSH(&commands->expanded, command);
    }
}

/* Returns 0, or the error that kept the shell from starting. */
static int run(char *command)
{
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child;
    int error =
        posix_spawn(&child, "/bin/sh", NULL, &attributes, (char *[]){"sh", "-c", command, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    while (!error && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return error;
}

void shell_commands_run(const ShellCommands *commands, const char *flag_name,
                        void (*print_line)(const char *format, ...) PRINTF_LIKE(1))
{
    if (commands->expanded.count)
        print_line("# -XX:%s=\"%s\"", flag_name, commands->given);
    for (uint32_t i = 0; i < commands->expanded.count; i++) {
        print_line("#   Executing /bin/sh -c \"%s\"...", commands->expanded.items[i]);
        int error = run(commands->expanded.items[i]);
        if (error)
            print_line("Cannot run /bin/sh: %s", strerrordesc_np(error));
    }
}
