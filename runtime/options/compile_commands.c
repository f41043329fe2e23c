#include "runtime/options/compile_commands.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/embedder.h"
#include "runtime/options/options.h"

#define SEPARATORS ", \t\r\n"

typedef struct {
    CompileCommand command;
    bool on;
    char *class_pattern, *name_pattern;
    char *descriptor; /* Its start, which may be empty. */
} Rule;

static VECTOR(Rule) rules;
static bool quiet;

static CompileCommand command_named(const char *name)
{
    return strcasecmp(name, "inline") == 0       ? COMPILE_INLINE
           : strcasecmp(name, "dontinline") == 0 ? COMPILE_DONT_INLINE
           : strcasecmp(name, "blackhole") == 0  ? COMPILE_BLACKHOLE
                                                 : 0;
}

/* Cuts `word`, which is p/C.m or p.C::m, after the class. Returns the rest, or null if there is only a class.
 */
static char *split_method(char *word)
{
    char *colons = strstr(word, "::"), *end = colons ?: memrchr(word, '.', strcspn(word, "("));
    if (!end)
        return NULL;
    *end = '\0';
    return end + (colons ? 2 : 1);
}

/* A command, a method with or without its descriptor, and perhaps "false". */
const char *compile_commands_add(const char *value, __attribute__((unused)) void *target)
{
    AUTO_FREE char *copy = xstrdup(value);
    char *rest;
    const char *name = strtok_r(copy, SEPARATORS, &rest) ?: "";
    quiet |= strcmp(name, "quiet") == 0;
    Rule rule = {command_named(name), true};
    if (!rule.command)
        return NULL;
    char *class_name = strtok_r(NULL, SEPARATORS, &rest);
    const char *method = class_name ? split_method(class_name) ?: strtok_r(NULL, SEPARATORS, &rest) : NULL;
    if (!method) {
        /* HotSpot goes on too. */
        embedder_print(stderr, "Ignoring CompileCommand %s: expected a method, such as p.Class::name\n",
                       value);
        return NULL;
    }
    for (char *dot; (dot = strchr(class_name, '.'));)
        *dot = '/';
    const char *descriptor = method + strcspn(method, "(");
    rule.class_pattern = xstrdup(class_name);
    rule.name_pattern = xasprintf("%.*s", (int)(descriptor - method), method);
    for (const char *word; (word = strtok_r(NULL, SEPARATORS, &rest));) {
        descriptor = *word == '(' ? word : descriptor;
        rule.on &= strcmp(word, "false") != 0;
    }
    rule.descriptor = xstrdup(descriptor);
    VECTOR_PUSH(&rules, rule);
    /* JMH looks for this line, to learn whether the VM has blackholes. */
    if (rule.command == COMPILE_BLACKHOLE && !quiet)
        embedder_print(options_report_file(), "CompileCommand: blackhole %s.%s%s bool blackhole = %s\n",
                       rule.class_pattern, rule.name_pattern, rule.descriptor, rule.on ? "true" : "false");
    return NULL;
}

const char *compile_commands_add_file(const char *value, __attribute__((unused)) void *target)
{
    FILE *file = fopen(value, "re");
    if (!file) {
        if (*value)
            embedder_print(stderr, "Ignoring option -XX:CompileCommandFile=%s: %s\n", value, strerror(errno));
        return NULL;
    }
    AUTO_FREE char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        line[strcspn(line, "#\n")] = '\0';
        compile_commands_add(line, NULL);
    }
    fclose(file);
    return NULL;
}

void compile_commands_reset(void)
{
    VECTOR_EACH (rule, &rules) {
        free(rule->class_pattern);
        free(rule->name_pattern);
        free(rule->descriptor);
    }
    rules.count = 0;
    quiet = false;
}

bool compile_commands_exist(void)
{
    return rules.count > 0;
}

unsigned compile_commands_for(const char *class_name, const char *name, const char *descriptor)
{
    unsigned found = 0;
    VECTOR_EACH (rule, &rules)
        if (fnmatch(rule->name_pattern, name, FNM_NOESCAPE) == 0 &&
            fnmatch(rule->class_pattern, class_name, FNM_NOESCAPE) == 0 &&
            text_after(descriptor, rule->descriptor))
            found = rule->on ? found | rule->command : found & ~rule->command;
    return found;
}
