/* Frees the code of a dead class or version, and all that hangs from it. */
#include "runtime/upcalls.h"
#include "vm/code/assembler.h"
#include "vm/code/call_tables.h"
#include "vm/code/upcalls.h"
#include "vm/tier/entrance.h"

static void free_first_level(Code *code)
{
    for (const Site *site = code->sites; site < code->sites + code->site_count; site++)
        if (op_has(site->op, OP_CALL) && op_base(site->op) == OP_call_profiled_0)
            method_area_free(method_area_at((uint32_t)site_immediate(code, site, IMMEDIATE_cached)),
                             sizeof(CallProfile));
    entrances_free(code);
    code_free(code);
}

void engine_free_class(Class *class)
{
    for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (method->code)
            free_first_level(method->code);
        if (!(method->flags & METHOD_REPLACED))
            binding_free(method);
    }
    call_free_table(class);
    if (class->pool)
        link_free_call_sites(class);
}
