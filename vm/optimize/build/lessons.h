/* What exits have taught about the sites of first-level code. A lesson is never forgotten. */
#pragma once

#include "runtime/classes/code.h"

typedef enum {
    SITE_DISTRUSTED = 1,     /* Speculation there has kept failing. */
    SITE_CALLEE_CATCHES = 2, /* Exceptions have kept arriving at the handlers of a method inlined there. */
} SiteLesson;

void site_learn(Code *source, uint32_t site, SiteLesson lesson);
bool site_has_learnt(const Code *source, uint32_t site, SiteLesson lesson);
