/* The pack that -Xpack names: opening it, and giving optimised code its functions. */
#pragma once

#include "vm/optimize/graph/plan.h"
#include "vm/pack/format.h"

/* Null if there is none. Set before any code is made. */
extern const Pack *pack __attribute__((visibility("hidden")));

/* Returns null, or the reason for failing. A pack that cannot serve this VM only gets a warning. */
MUST_USE const char *pack_open(const char *path, const PackImports *imports);
/* Goes on without it, with a warning. Before any code is made. */
void pack_set_aside(const char *reason);

/* The id that the linker has given libjvm.so, in hexadecimal. */
const char *pack_build_id(void);

/* What the pack has for one entrance. */
typedef struct {
    const PackedMethod *first;
    uint32_t count;
} PackedMethods;

PackedMethods pack_find(const Method *method, uint32_t site);
/* For all of the method's entrances. */
PackedMethods pack_find_any(const Method *method);

/* For code that is not yet published. False, with nothing changed, if its shape is not the function's. */
bool pack_bind(Code *code, const Plan *plan, const PackedMethod *packed);
