#include "vm/recorder/request.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/options/hotspot_flags.h"
#include "runtime/options/options.h"

/* HotSpot's, for what Weft lacks. Most are the short forms that its own .jfc files define. */
#define IGNORED_ARGUMENTS                                                                          \
    "allocation-profiling class-loading compiler exceptions file-threshold flush-interval gc "     \
    "locking-threshold memory-leaks method-profiling method-timing method-trace path-to-gc-roots " \
    "report-on-exit socket-threshold thread-dump "

typedef struct {
    Request *request;
    const char *allowed;
    bool has_settings, has_dump_on_exit;
    Buffer *report;
} Parser;

static bool expect(const Parser *parser, bool holds, const char *name, const char *value, const char *wanted)
{
    if (!holds)
        buffer_printf(parser->report, "%s must be %s, not '%s'\n", name, wanted, value);
    return holds;
}

static bool parse_boolean(const Parser *parser, const char *name, const char *value, bool *result)
{
    *result = !*value || strcasecmp(value, "true") == 0;
    return expect(parser, *result || strcasecmp(value, "false") == 0, name, value, "true or false");
}

static bool parse_time(const Parser *parser, const char *name, const char *value, int64_t *nanos)
{
    /* Times are added to the clock's. */
    return expect(parser, settings_parse_time(value, nanos) && *nanos < FOREVER / 4, name, value,
                  "a time, such as 30s, 10m or 2h");
}

static bool parse_text(const char *value, char **result)
{
    free(*result);
    *result = *value ? xstrdup(value) : NULL;
    return true;
}

static bool parse_argument(Parser *parser, const char *name, const char *value)
{
    Request *request = parser->request;
    if (strcmp(name, "name") == 0)
        return parse_text(value, &request->name);
    if (strcmp(name, "filename") == 0)
        return parse_text(value, &request->path);
    if (strcmp(name, "delay") == 0)
        return parse_time(parser, name, value, &request->delay_nanos);
    if (strcmp(name, "duration") == 0)
        return parse_time(parser, name, value, &request->duration_nanos);
    if (strcmp(name, "maxage") == 0)
        return parse_time(parser, name, value, &request->max_age_nanos);
    if (strcmp(name, "disk") == 0)
        return parse_boolean(parser, name, value, &request->to_disk);
    if (strcmp(name, "verbose") == 0)
        return parse_boolean(parser, name, value, &request->verbose);
    if (strcmp(name, "dumponexit") == 0) {
        parser->has_dump_on_exit = true;
        return parse_boolean(parser, name, value, &request->dump_on_exit);
    }
    if (strcmp(name, "maxsize") == 0) {
        request->has_max_bytes = true;
        return expect(parser, !options_parse_size(value, &request->max_bytes), name, value,
                      "a size, such as 100m");
    }
    parser->has_settings = true;
    return settings_load(&request->settings, value, parser->report);
}

/* Single events' settings come second, since they change those of the files, wherever they stand. */
static bool parse_words(Parser *parser, const char *const *words, bool of_events)
{
    for (; *words; words++) {
        AUTO_FREE char *name = xasprintf("%.*s", (int)strcspn(*words, "="), *words);
        const char *value = *words + strlen(name) + ((*words)[strlen(name)] == '=');
        if ((strchr(name, '#') && hotspot_list_has(parser->allowed, "settings")) != of_events)
            continue;
        if (of_events) {
            if (!settings_change(&parser->request->settings, name, value, parser->report))
                return false;
        } else if (hotspot_list_has(IGNORED_ARGUMENTS, name)) {
            buffer_printf(parser->report, "Ignoring %s: Weft's recorder has no such option\n", *words);
        } else if (!hotspot_list_has(parser->allowed, name)) {
            buffer_printf(parser->report, "Unknown argument '%s'. Those here are: %s\n", name,
                          parser->allowed);
            return false;
        } else if (!parse_argument(parser, name, value)) {
            return false;
        }
    }
    return true;
}

bool request_parse(Request *request, const char *const *words, const char *allowed, Buffer *report)
{
    *request = (Request){.to_disk = true};
    Parser parser = {request, allowed, .report = report};
    if (!parse_words(&parser, words, false) ||
        (!parser.has_settings && !settings_load(&request->settings, "default", report)))
        return false;
    if (!parser.has_dump_on_exit)
        request->dump_on_exit = request->path || request->duration_nanos;
    return parse_words(&parser, words, true);
}

void request_free(Request *request)
{
    free(request->name);
    free(request->path);
}
