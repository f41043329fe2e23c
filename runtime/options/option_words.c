#include "runtime/options/option_words.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/embedder.h"

#define OPTIONS_FILE "-XX:VMOptionsFile="
#define FLAGS_FILE "-XX:Flags="
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Splits at white space outside quotes. A word that starts with '#' begins a comment if `has_comments`. */
static const char *split(OptionWords *words, const char *text, const char *origin, bool has_comments)
{
    Buffer word = {0};
    for (char quote = '\0';; text++) {
        if (has_comments && *text == '#' && !quote && !word.bytes)
            text += strcspn(text, "\n");
        if (*text && (quote ? *text == quote : *text == '"' || *text == '\'')) {
            quote = quote ? '\0' : *text;
        } else if (*text && (quote || !isspace((unsigned char)*text))) {
            buffer_append(&word, text, 1);
        } else if (word.bytes) {
            VECTOR_PUSH(words, word.bytes);
            word = (Buffer){0};
        }
        if (!*text)
            return quote ? xasprintf("Unmatched quote in %s", origin) : NULL;
    }
}

static const char *split_variable(OptionWords *words, const char *variable)
{
    const char *text = secure_getenv(variable);
    if (!text || !*text)
        return NULL;
    embedder_print(stderr, "Picked up %s: %s\n", variable, text);
    return split(words, text, variable, false);
}

static const char *split_file(OptionWords *words, const char *path, bool has_comments)
{
    FILE *file = fopen(path, "re");
    AUTO_FREE char *text = NULL;
    ssize_t length = file ? getdelim(&text, &(size_t){0}, '\0', file) : -1;
    const char *cause = !file || ferror(file)             ? strerror(errno)
                        : length > 0 && !text[length - 1] ? "it holds a zero byte"
                                                          : NULL;
    if (file)
        fclose(file);
    if (cause)
        return xasprintf("Cannot read the options file %s: %s", path, cause);
    return length > 0 ? split(words, text_after(text, BYTE_ORDER_MARK) ?: text, path, has_comments) : NULL;
}

static const char *add_options_file(OptionWords *words, const char *path)
{
    uint32_t first = words->count;
    const char *problem = split_file(words, path, false);
    for (uint32_t i = first; !problem && i < words->count; i++) {
        if (text_after(words->items[i], OPTIONS_FILE))
            return xasprintf("The options file %s may not name another", path);
    }
    return problem;
}

/* Its flags are written without "-XX:". */
static const char *add_flags_file(OptionWords *words, const char *path)
{
    const char *problem = split_file(words, path, true);
    for (uint32_t i = 0; i < words->count; i++) {
        AUTO_FREE char *flag = words->items[i];
        words->items[i] = xasprintf("-XX:%s", flag);
    }
    return problem;
}

static const char *expand_options_files(OptionWords *words, const OptionWords *given)
{
    const char *problem = NULL;
    for (uint32_t i = 0; !problem && i < given->count; i++) {
        const char *path = text_after(given->items[i], OPTIONS_FILE);
        if (path)
            problem = add_options_file(words, path);
        else
            VECTOR_PUSH(words, xstrdup(given->items[i]));
    }
    return problem;
}

static const char *expand_flags_file(OptionWords *words, const OptionWords *given)
{
    const char *path = NULL;
    for (uint32_t i = 0; i < given->count; i++)
        path = text_after(given->items[i], FLAGS_FILE) ?: path;
    const char *problem = path ? add_flags_file(words, path) : NULL;
    for (uint32_t i = 0; i < given->count; i++) {
        if (!text_after(given->items[i], FLAGS_FILE))
            VECTOR_PUSH(words, xstrdup(given->items[i]));
    }
    return problem;
}

const char *option_words_gather(OptionWords *words, const char *built_in, const char *const *arguments,
                                size_t count)
{
    OptionWords given = {0}, expanded = {0};
    const char *problem = split(&given, built_in ?: "", "the options of the JDK's image", false);
    problem = problem ?: split_variable(&given, "JAVA_TOOL_OPTIONS");
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(&given, xstrdup(arguments[i]));
    problem = problem ?: split_variable(&given, "_JAVA_OPTIONS");
    problem = problem ?: expand_options_files(&expanded, &given) ?: expand_flags_file(words, &expanded);
    option_words_free(&given);
    option_words_free(&expanded);
    return problem;
}

void option_words_free(OptionWords *words)
{
    for (uint32_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free((void *)words->items);
}
