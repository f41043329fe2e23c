/* The syntax of diagnostic commands, and their help. */
#include "vm/tools/command.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef VECTOR(char *) Words;

bool command_fail(Buffer *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = xvasprintf(format, arguments);
    va_end(arguments);
    buffer_printf(text, "%s\n", message);
    return false;
}

const char *parameter_type_name(const CommandParameter *parameter)
{
    static const char *const names[] = {
        [PARAMETER_BOOLEAN] = "BOOLEAN", [PARAMETER_INT] = "INT", [PARAMETER_STRING] = "STRING"};
    return names[parameter->type];
}

const Command *command_find(const char *name, CommandSource source)
{
    for (const Command *command = commands; command->name; command++)
        if (strcmp(command->name, name) == 0 && command_is_offered(command, source))
            return command;
    return NULL;
}

static bool fail_unknown(Buffer *text, const char *name)
{
    return command_fail(
        text, "Unknown diagnostic command '%s'. The command 'help' lists those that Weft has.", name);
}

/* `value` is null for an option that stands alone. */
static bool parse_value(const CommandParameter *parameter, const char *value, CommandArgument *argument,
                        Buffer *text)
{
    if (argument->text)
        return command_fail(text, "%s is given twice", parameter->name);
    argument->text = value ?: "";
    if (parameter->type == PARAMETER_BOOLEAN) {
        argument->number = !value || strcasecmp(value, "true") == 0;
        return argument->number || strcasecmp(value, "false") == 0 ||
               command_fail(text, "%s must be true or false, not '%s'", parameter->name, value);
    }
    if (parameter->type == PARAMETER_STRING)
        return true;
    char *end;
    long number = strtol(argument->text, &end, 10);
    argument->number = (int32_t)number;
    return (end != argument->text && !*end && number >= 0 && number <= INT32_MAX) ||
           command_fail(text, "%s must be a whole number, not '%s'", parameter->name, argument->text);
}

static bool parse_word(const Command *command, const char *word, CommandArgument *arguments, Buffer *text)
{
    const CommandParameter *parameters = command->parameters;
    for (size_t i = 0; parameters[i].name; i++) {
        const char *rest = text_after(word, parameters[i].name);
        if (rest && (*rest == '=' || (!*rest && parameter_is_option(&parameters[i]))))
            return parse_value(&parameters[i], *rest ? rest + 1 : NULL, &arguments[i], text);
    }
    for (size_t i = 0; parameters[i].name && *word != '-'; i++)
        if (!parameter_is_option(&parameters[i]) && !arguments[i].text)
            return parse_value(&parameters[i], word, &arguments[i], text);
    return command_fail(text, "Unknown argument '%s' in diagnostic command %s", word, command->name);
}

bool command_run(Thread *t, const char *const *words, CommandSource source, Buffer *text)
{
    const Command *command = command_find(words[0], source);
    if (!command)
        return fail_unknown(text, words[0]);
    if (command->run_words)
        return command->run_words(t, words + 1, text);
    CommandArgument arguments[MAX_COMMAND_PARAMETERS] = {0};
    while (*++words)
        if (!parse_word(command, *words, arguments, text))
            return false;
    for (size_t i = 0; command->parameters[i].name; i++)
        if (command->parameters[i].mandatory && !arguments[i].text)
            return command_fail(text, "The argument '%s' is mandatory", command->parameters[i].name);
    return command->run(t, arguments, text);
}

/* Splits `line` in place. A quote counts only at the start of a word or value, so a path may hold one. */
static bool split(char *line, Words *words)
{
    char *in = line, *out = line;
    while (*(in += strspn(in, " \t\r\n"))) {
        char *word = out;
        VECTOR_PUSH(words, word);
        while (*in && !isspace((unsigned char)*in)) {
            if ((*in != '"' && *in != '\'') || (out != word && out[-1] != '=')) {
                *out++ = *in++;
                continue;
            }
            char *end = strchr(in + 1, *in);
            if (!end)
                return false;
            size_t length = (size_t)(end - in - 1);
            out = (char *)memmove(out, in + 1, length) + length;
            in = end + 1;
        }
        in += *in != '\0';
        *out++ = '\0';
    }
    return true;
}

bool command_run_line(Thread *t, const char *line, CommandSource source, Buffer *text)
{
    AUTO_FREE char *copy = xstrdup(line);
    Words words = {0};
    bool done = split(copy, &words) || command_fail(text, "Unmatched quote in: %s", line);
    if (words.count == 0)
        VECTOR_PUSH(&words, "help");
    VECTOR_PUSH(&words, NULL);
    done = done && command_run(t, (const char *const *)words.items, source, text);
    free((void *)words.items);
    return done;
}

static void describe_command(Buffer *text, const Command *command)
{
    static const char *const value_shapes[] = {
        [PARAMETER_BOOLEAN] = "", [PARAMETER_INT] = "=N", [PARAMETER_STRING] = "=TEXT"};
    buffer_printf(text, "%s\n%s\n\nImpact: %s\n\nSyntax : %s", command->name, command->description,
                  command->impact, command->name);
    for (const CommandParameter *parameter = command->parameters; parameter->name; parameter++) {
        if (parameter_is_option(parameter))
            buffer_printf(text, " [%s%s]", parameter->name, value_shapes[parameter->type]);
        else
            buffer_printf(text, parameter->mandatory ? " <%s>" : " [<%s>]", parameter->name);
    }
    buffer_printf(text, "\n");
    for (const CommandParameter *parameter = command->parameters; parameter->name; parameter++)
        buffer_printf(text, "\t%s : %s (%s)\n", parameter->name, parameter->description,
                      parameter_type_name(parameter));
}

/* -all, command */
bool command_help(__attribute__((unused)) Thread *t, const CommandArgument *arguments, Buffer *text)
{
    if (arguments[1].text) {
        const Command *command = command_find(arguments[1].text, FROM_ATTACH);
        if (!command)
            return fail_unknown(text, arguments[1].text);
        describe_command(text, command);
        return true;
    }
    buffer_printf(text, "The following commands are available:\n");
    for (const Command *command = commands; command->name; command++) {
        buffer_printf(text, "%s\n", command->name);
        if (arguments[0].number)
            buffer_printf(text, "\t%s\n\n", command->description);
    }
    buffer_printf(text, "\nFor more information about a specific command use 'help <command>'.\n");
    return true;
}
