#include "vm/optimize/build/lessons.h"

#include <stdlib.h>

#include "runtime/base/util.h"

void site_learn(Code *source, uint32_t site, SiteLesson lesson)
{
    _Atomic uint8_t *none = NULL, *made = source->lessons ? NULL : xcalloc(source->site_count, 1);
    if (made && !atomic_compare_exchange_strong(&source->lessons, &none, made))
        free((void *)made);
    source->lessons[site] |= lesson;
}

bool site_has_learnt(const Code *source, uint32_t site, SiteLesson lesson)
{
    const _Atomic uint8_t *lessons = source->lessons;
    return lessons && lessons[site] & lesson;
}
