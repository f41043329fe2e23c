#include "vm/recorder/settings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vm/process/clock.h"

#define MILLIS(count) ((int64_t)(count)*NANOS_PER_MILLI)
#define SECONDS(count) ((int64_t)(count)*NANOS_PER_SECOND)
#define MOST_PER_SECOND 1000000

static const struct {
    const char *name;
    int64_t nanos;
} time_units[] = {{"d", SECONDS(86400)}, {"h", SECONDS(3600)}, {"m", SECONDS(60)}, {"s", SECONDS(1)},
                  {"ms", MILLIS(1)},     {"us", 1000},         {"ns", 1}};

/* Reads the digits and any spaces after them. Negative if there is no such number. */
static int64_t parse_count(const char *text, const char **rest)
{
    char *end;
    errno = 0;
    int64_t count = strtoll(text, &end, 10);
    *rest = end + strspn(end, " ");
    return isdigit((unsigned char)*text) && !errno ? count : -1;
}

/* 0 if there is no such unit. */
static int64_t nanos_of_unit(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(time_units); i++)
        if (strcmp(name, time_units[i].name) == 0)
            return time_units[i].nanos;
    return 0;
}

bool settings_parse_time(const char *text, int64_t *nanos)
{
    if (strcmp(text, "infinity") == 0) {
        *nanos = FOREVER;
        return true;
    }
    const char *unit;
    int64_t count = parse_count(text, &unit);
    return count >= 0 && (nanos_of_unit(unit) || (!count && !*unit)) &&
           !__builtin_mul_overflow(count, nanos_of_unit(unit), nanos);
}

char *settings_time_text(int64_t nanos)
{
    size_t unit = nanos ? 0 : COUNT_OF(time_units) - 1;
    while (nanos % time_units[unit].nanos)
        unit++;
    return nanos == FOREVER
               ? xstrdup("infinity")
               : xasprintf("%" PRId64 "%s", nanos / time_units[unit].nanos, time_units[unit].name);
}

/* "150/s", or "off" for as many as there can be. */
static bool parse_rate(const char *text, int64_t *per_second)
{
    if (strcmp(text, "off") == 0) {
        *per_second = MOST_PER_SECOND;
        return true;
    }
    const char *rest;
    int64_t count = parse_count(text, &rest), nanos = *rest == '/' ? nanos_of_unit(rest + 1) : 0;
    if (count < 0 || !nanos)
        return false;
    double rate = __builtin_ceil((double)count * NANOS_PER_SECOND / (double)nanos);
    *per_second = rate < MOST_PER_SECOND ? (int64_t)rate : MOST_PER_SECOND;
    return true;
}

static bool parse_boolean(const char *text, bool *value)
{
    *value = strcmp(text, "true") == 0;
    return *value || strcmp(text, "false") == 0;
}

/* The rates and thresholds are those of the JDK's two files of these names. */
static Settings built_in(bool for_profile)
{
    int64_t nanos = MILLIS(for_profile ? 10 : 20);
    Settings settings = {0};
    for (JfrType type = JFR_FIRST_EVENT; type < JFR_TYPE_END; type++)
        settings.events[type] = (EventSettings){true, true};
    static const JfrType waits[] = {JFR_MONITOR_ENTER, JFR_MONITOR_WAIT, JFR_PARK, JFR_SLEEP};
    static const JfrType states[] = {JFR_CPU_LOAD, JFR_THREAD_STATISTICS, JFR_CLASS_STATISTICS};
    for (size_t i = 0; i < COUNT_OF(waits); i++)
        settings.events[waits[i]].threshold_nanos = nanos;
    for (size_t i = 0; i < COUNT_OF(states); i++)
        settings.events[states[i]].period_nanos = SECONDS(1);
    settings.events[JFR_EXECUTION_SAMPLE].period_nanos = settings.events[JFR_NATIVE_SAMPLE].period_nanos =
        nanos;
    settings.events[JFR_ALLOCATION_SAMPLE].per_second = for_profile ? 300 : 150;
    return settings;
}

/* The defaults, for the events that are then enabled. */
static Settings all_disabled(void)
{
    Settings settings = built_in(false);
    for (JfrType type = JFR_FIRST_EVENT; type < JFR_TYPE_END; type++)
        settings.events[type].enabled = false;
    return settings;
}

void settings_merge(Settings *settings, const Settings *other)
{
    for (JfrType type = JFR_FIRST_EVENT; type < JFR_TYPE_END; type++) {
        EventSettings *own = &settings->events[type];
        const EventSettings *wanted = &other->events[type];
        if (!own->enabled) {
            *own = *wanted;
        } else if (wanted->enabled) {
            own->with_stack |= wanted->with_stack;
            if (wanted->threshold_nanos < own->threshold_nanos)
                own->threshold_nanos = wanted->threshold_nanos;
            if (wanted->period_nanos && (!own->period_nanos || wanted->period_nanos < own->period_nanos))
                own->period_nanos = wanted->period_nanos;
            if (wanted->per_second > own->per_second)
                own->per_second = wanted->per_second;
        }
    }
}

/* Null for an event that Weft lacks. */
static EventSettings *event_named(Settings *settings, const char *name)
{
    for (JfrType type = JFR_FIRST_EVENT; type < JFR_TYPE_END; type++)
        if (strcmp(jfr_types[type].name, name) == 0)
            return &settings->events[type];
    return NULL;
}

/* A setting that Weft lacks takes any value. */
static bool parse_setting(EventSettings *event, const char *name, const char *value)
{
    if (strcmp(name, "enabled") == 0)
        return parse_boolean(value, &event->enabled);
    if (strcmp(name, "stackTrace") == 0)
        return parse_boolean(value, &event->with_stack);
    if (strcmp(name, "threshold") == 0)
        return settings_parse_time(value, &event->threshold_nanos);
    if (strcmp(name, "throttle") == 0)
        return parse_rate(value, &event->per_second);
    if (strcmp(name, "period") == 0)
        return settings_parse_time(strstr(value, "Chunk") ? "0" : value, &event->period_nanos);
    return true;
}

static bool apply(EventSettings *event, const char *event_name, const char *name, const char *value,
                  Buffer *report)
{
    if (parse_setting(event, name, value))
        return true;
    buffer_printf(report, "'%s' is no value for %s#%s\n", value, event_name, name);
    return false;
}

bool settings_change(Settings *settings, const char *name, const char *value, Buffer *report)
{
    AUTO_FREE char *copy = xstrdup(name + (*name == '+'));
    char *setting = copy;
    const char *event_name = strsep(&setting, "#");
    EventSettings *event = event_named(settings, event_name);
    if (!event)
        buffer_printf(report, "Ignoring %s: Weft does not record %s\n", name, event_name);
    return !event || apply(event, event_name, setting, value, report);
}

/* The `name` attribute of the tag that starts here, or an empty text. The caller frees it. */
static char *name_in_tag(const char *tag)
{
    const char *name = memmem(tag, strcspn(tag, ">"), "name=", strlen("name="));
    if (!name || !name[strlen("name=")])
        return xstrdup("");
    name += strlen("name=") + 1;
    return xasprintf("%.*s", (int)strcspn(name, "\"'"), name);
}

static bool is_tag(const char *tag, const char *name)
{
    const char *rest = text_after(tag, name);
    return rest && isspace((unsigned char)*rest);
}

/* The file is XML, of which only this matters: <event name="E"> <setting name="S">VALUE</setting> ... */
static bool parse_file(Settings *settings, const char *text, Buffer *report)
{
    AUTO_FREE char *event_name = xstrdup("");
    for (const char *tag = text; tag && (tag = strchr(tag, '<'));) {
        if (text_after(++tag, "!--")) {
            tag = strstr(tag, "-->");
        } else if (is_tag(tag, "event")) {
            free(event_name);
            event_name = name_in_tag(tag);
        } else if (is_tag(tag, "setting") && event_named(settings, event_name) && strchr(tag, '>')) {
            const char *start = strchr(tag, '>') + 1;
            AUTO_FREE char *name = name_in_tag(tag),
                           *value = xasprintf("%.*s", (int)strcspn(start, "<"), start);
            if (!apply(event_named(settings, event_name), event_name, name, value, report))
                return false;
        }
    }
    return true;
}

static bool read_file(Settings *settings, const char *path, Buffer *report)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        buffer_printf(report, "Cannot read the settings in %s: %s\n", path, strerror(errno));
        return false;
    }
    AUTO_FREE char *text = NULL;
    bool is_configuration = getdelim(&text, &(size_t){0}, '\0', file) > 0 && strstr(text, "<configuration");
    fclose(file);
    if (!is_configuration)
        buffer_printf(report, "%s is not a .jfc file\n", path);
    return is_configuration && parse_file(settings, text, report);
}

static bool is_named(const char *text, const char *name)
{
    const char *rest = text_after(text, name);
    return rest && (!*rest || strcmp(rest, ".jfc") == 0);
}

bool settings_load(Settings *settings, const char *name, Buffer *report)
{
    Settings loaded = all_disabled();
    if (is_named(name, "default") || is_named(name, "profile"))
        loaded = built_in(is_named(name, "profile"));
    else if (strcmp(name, "none") != 0 && !read_file(&loaded, name, report))
        return false;
    settings_merge(settings, &loaded);
    return true;
}
