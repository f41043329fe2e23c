#include "vm/code/patch.h"

#include "cpu_order.h"
#include "runtime/classes/bytecode.h"
#include "vm/code/sequence.h"

pthread_mutex_t patch_lock = PTHREAD_MUTEX_INITIALIZER;

bool site_is_resolved(const Code *code, const Site *site)
{
    uint32_t cell = cell_at(code->instructions + site->offset);
    return op_has(site->op, OP_EMPTY) ||
           (cell != op_cell(OP_resolve) && cell != op_cell(OP_watch_unresolved));
}

void site_publish_locked(const uint8_t *pc, Op op)
{
    uint32_t cell = cell_at(pc);
    cpu_publish_to_all();
    cell_publish(pc,
                 op_cell(cell == op_cell(OP_watch_unresolved) || cell == op_cell(OP_watch) ? OP_watch : op));
}

bool site_read(const Code *code, const Site *site, Instruction *instruction)
{
    bool may_change = op_has(site->op, OP_CALL) || !site_is_resolved(code, site);
    if (may_change)
        pthread_mutex_lock(&patch_lock);
    bool done = site_is_resolved(code, site);
    *instruction = instruction_read(code, site);
    if (may_change)
        pthread_mutex_unlock(&patch_lock);
    return done;
}

uint32_t site_pool_index(const Code *code, const Site *site)
{
    const uint8_t *bytecode = method_body(code->method).bytecode + site->bci;
    return *bytecode == BC_LDC || *bytecode == BC_NEWARRAY ? bytecode[1] : read_u16(bytecode + 1);
}

Class *instruction_awaited_class(const Instruction *instruction)
{
    if (op_has(instruction->op, OP_CALL)) {
        uint32_t method = (uint32_t)IMMEDIATE(instruction, method);
        return method && op_base(instruction->op) == OP_call_static_0
                   ? ((Method *)method_area_at(method))->holder
                   : NULL;
    }
    bool may_wait = instruction->op == OP_new || op_has(instruction->op, OP_READS | OP_WRITES);
    uint32_t id = may_wait && op_has_immediate(instruction->op, IMMEDIATE_id)
                      ? (uint32_t)IMMEDIATE(instruction, id)
                      : 0;
    return id ? class_from_id(id) : NULL;
}
