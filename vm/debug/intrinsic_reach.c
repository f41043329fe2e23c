#include "vm/debug/intrinsic_reach.h"

#include <stdlib.h>

#include "loader/construct/lookup.h"
#include "loader/load/by_name.h"
#include "runtime/classes/bytecode.h"
#include "runtime/classes/pool.h"
#include "runtime/upcalls.h"
#include "vm/jdk/intrinsics/intrinsic.h"

/* The replaced method, and then those that it is found to call. */
typedef VECTOR(const Method *) Reached;

/* The classes that an intrinsic rests on were loaded before it was bound. */
static void add_callee(Reached *reached, const Class *version, PoolMember named)
{
    const Symbol *name = pool_class_name(version, named.owner);
    const Class *class = loader_find_loaded(version->loader, name) ?: loader_find_boot_class(name);
    const Method *callee = class ? lookup_method(class, named.name, named.descriptor) : NULL;
    if (!callee || !callee->code_attribute || !intrinsics_rest_on(reached->items[0]->holder, callee->holder))
        return;
    VECTOR_EACH (known, reached)
        if (*known == callee)
            return;
    VECTOR_PUSH(reached, callee);
}

static bool scan(Reached *reached, const Method *method, const Symbol *name, const Symbol *descriptor)
{
    MethodBody body = method_body(method);
    for (uint32_t bci = 0; bci < body.length; bci += bytecode_length(body.bytecode, bci, body.length)) {
        uint8_t opcode = body.bytecode[bci];
        if (opcode < BC_GETSTATIC || opcode > BC_INVOKEINTERFACE)
            continue;
        PoolMember named = pool_member(method_version(method), read_u16(body.bytecode + bci + 1));
        if (named.name == name && named.descriptor == descriptor)
            return true;
        if (opcode >= BC_INVOKEVIRTUAL)
            add_callee(reached, method_version(method), named);
    }
    return false;
}

bool intrinsic_reaches(const Method *replaced, const Class *holder, const Symbol *name,
                       const Symbol *descriptor)
{
    if (!intrinsics_rest_on(replaced->holder, holder))
        return false;
    Reached reached = {0};
    VECTOR_PUSH(&reached, replaced);
    bool found = false;
    for (uint32_t i = 0; i < reached.count && !found; i++)
        found = scan(&reached, reached.items[i], name, descriptor);
    free((void *)reached.items);
    return found;
}
