#include "vm/code/passes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/util.h"

#define CENSUS_PREFIX "census="

Passes passes;

static const struct {
    const char *name, *description;
} pass_list[] = {
#define X(NAME, name, description) {name, description},
    PASSES(X)
#undef X
};

static Pass pass_named(const char *name)
{
    Pass pass = 0;
    while (pass < PASS_COUNT && strcmp(pass_list[pass].name, name) != 0)
        pass++;
    return pass;
}

static bool apply(const char *word)
{
    if (strcmp(word, "help") == 0) {
        for (Pass pass = 0; pass < PASS_COUNT; pass++)
            printf("%-12s%s\n", pass_list[pass].name, pass_list[pass].description);
        exit(EXIT_SUCCESS);
    } else if (strcmp(word, "none") == 0) {
        memset(passes.on, false, sizeof passes.on);
    } else if (strcmp(word, "hot") == 0) {
        passes.hot = true;
    } else if (strcmp(word, "verify") == 0) {
        passes.verify = true;
    } else if (strncmp(word, CENSUS_PREFIX, strlen(CENSUS_PREFIX)) == 0) {
        passes.census = xstrdup(word + strlen(CENSUS_PREFIX));
    } else {
        Pass pass = pass_named(word + (*word == '-' || *word == '+'));
        if (pass == PASS_COUNT)
            return false;
        passes.on[pass] = *word != '-';
    }
    return true;
}

const char *passes_parse(const char *text)
{
    memset(passes.on, true, sizeof passes.on);
    AUTO_FREE char *words = xstrdup(text ? text : "");
    for (char *rest, *word = strtok_r(words, ",", &rest); word; word = strtok_r(NULL, ",", &rest))
        if (!apply(word))
            return xasprintf("Unknown pass '%s' in -Xopt; -Xopt:help lists them", word);
    return NULL;
}
