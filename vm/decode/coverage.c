/* The table is indexed by address, so code that is freed leaves nothing to clean: whatever takes its place
 * overwrites its entries. */
#include "vm/decode/coverage.h"

#include <stdlib.h>

#include "runtime/classes/bytecode.h"
#include "vm/code/op.h"
#include "vm/code/upcalls.h"

#define CELL_BYTES sizeof(uint32_t)
#define CHUNK_BYTES (1U << 18) /* Of the method area. */

static Coverage *_Atomic chunks[((uint64_t)UINT32_MAX + 1) / CHUNK_BYTES];

static Coverage *entry_at(const uint8_t *pc)
{
    uint32_t offset = method_area_offset(pc);
    /* Pairs with the exchange below, after which the chunk's zeros are seen. */
    Coverage *chunk = atomic_load_explicit(&chunks[offset / CHUNK_BYTES], memory_order_acquire);
    if (unlikely(!chunk)) {
        Coverage *made = xcalloc(CHUNK_BYTES / CELL_BYTES, sizeof *made);
        if (atomic_compare_exchange_strong(&chunks[offset / CHUNK_BYTES], &chunk, made))
            chunk = made;
        else
            free(made);
    }
    return &chunk[offset % CHUNK_BYTES / CELL_BYTES];
}

Coverage coverage_at(const uint8_t *pc)
{
    return *entry_at(pc);
}

static void clear(const Code *code)
{
    for (uint32_t i = 0; i < code->site_count; i++)
        *entry_at(code->instructions + code->sites[i].offset) = (Coverage){0};
}

void coverage_note_optimized(const Code *code, const CoverageShare *shares, uint32_t count)
{
    clear(code);
    for (const CoverageShare *share = shares; share < shares + count; share++) {
        Coverage *entry = entry_at(code->instructions + share->offset);
        entry->bytecodes += share->coverage.bytecodes;
        entry->more_if_taken += share->coverage.more_if_taken;
    }
}

/* For each bytecode index. */
typedef struct {
    const Site *site; /* One that runs just as often as the bytecode, or null if it became none. */
    bool starts_block;
} Origin;

static bool transfers_control(const Site *site)
{
    return op_infos[site->op].label_offset || op_has(site->op, OP_ENDS);
}

/* A bytecode's last site is past the method's prologue and any `catch`; but none after its branch will do. */
static void find_sites(const Code *code, Origin *origins)
{
    for (uint32_t i = code_first_site(code, code->fallback_offset); i < code->site_count; i++) {
        const Site *site = &code->sites[i];
        if (op_has(site->op, OP_EMPTY))
            continue;
        const Site **chosen = &origins[site->bci].site;
        if (!*chosen || !transfers_control(*chosen))
            *chosen = site;
    }
}

static void find_blocks(const MethodBody *body, Origin *origins)
{
    for (uint32_t bci = 0, next; bci < body->length; bci = next) {
        next = bci + bytecode_length(body->bytecode, bci, body->length);
        for (uint32_t i = bytecode_target_count(body->bytecode, bci); i-- > 0;)
            origins[next].starts_block = origins[bytecode_target(body->bytecode, bci, i)].starts_block = true;
        origins[next].starts_block |= origins[bci].site && op_has(origins[bci].site->op, OP_ENDS);
    }
    origins[body->length].starts_block = true;
}

/* A bytecode that became no instruction counts with the next one in its block, or else with the last. */
void coverage_note_first_level(const Code *code)
{
    clear(code);
    if (!code->method->code_attribute || (intrinsic_find(code->method) && !code->fallback_offset))
        return;
    MethodBody body = method_body(code->method);
    AUTO_FREE Origin *origins = xcalloc(body.length + 1, sizeof *origins);
    find_sites(code, origins);
    find_blocks(&body, origins);
    const Site *last = NULL;
    int32_t pending = 0;
    for (uint32_t bci = 0, next; bci < body.length; bci = next) {
        next = bci + bytecode_length(body.bytecode, bci, body.length);
        pending++;
        last = origins[bci].site ?: last;
        if (!origins[bci].site && !origins[next].starts_block)
            continue;
        if (last)
            entry_at(code->instructions + last->offset)->bytecodes += pending;
        pending = 0;
        last = origins[next].starts_block ? NULL : last;
    }
}
