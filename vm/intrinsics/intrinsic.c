#include "vm/intrinsics/intrinsic.h"

#include <string.h>

#include "loader/loader.h"
#include "vm/engine/passes.h"

static const IntrinsicClass *const lists[] = {instruction_intrinsics};

static const Intrinsic *find_in_class(const Intrinsic *intrinsic, const Method *method)
{
    for (; intrinsic->name; intrinsic++)
        if (strcmp(intrinsic->name, method->name->text) == 0 &&
            (!intrinsic->descriptor || strcmp(intrinsic->descriptor, method->descriptor->text) == 0))
            return intrinsic->essential || passes.on[PASS_INTRINSICS] ? intrinsic : NULL;
    return NULL;
}

const Intrinsic *intrinsic_find(const Method *method)
{
    if (method->holder->loader != loader_boot())
        return NULL;
    const Intrinsic *found = NULL;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const IntrinsicClass *class = lists[i]; !found && class->class_name; class ++)
            if (strcmp(class->class_name, method->holder->name->text) == 0)
                found = find_in_class(class->intrinsics, method);
    return found;
}
