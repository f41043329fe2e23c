#include "vm/optimize/build/outline.h"

#include "vm/code/instruction.h"
#include "vm/decode/liveness.h"

static void start_block(Graph *g, Outline *outline, uint32_t site)
{
    if (!outline->at_site[site]) {
        outline->at_site[site] = graph_allocate(g, 1, sizeof(OutlineBlock));
        outline->at_site[site]->first_site = site;
    }
}

static bool ends_block(Op op)
{
    return op_has(op, OP_ENDS | OP_CALL) || op_infos[op].label_offset;
}

static uint32_t find_starts(Graph *g, Outline *outline, const Code *code)
{
    for (uint32_t i = 0; i < code->site_count; i++) {
        const Site *site = &code->sites[i];
        if (!ends_block(site->op))
            continue;
        if (!op_has(site->op, OP_ENDS))
            start_block(g, outline, i + 1);
        Instruction instruction = instruction_read(code, site);
        for (uint32_t k = instruction_target_count(&instruction); k-- > 0;)
            start_block(g, outline, code_first_site(code, instruction_target(&instruction, site, k)));
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < code->site_count; i++)
        count += outline->at_site[i] != NULL;
    return count;
}

static void connect(Graph *g, OutlineBlock *from, OutlineBlock *to)
{
    from->successors[from->successor_count++] = to;
    to->predecessors = graph_grow(g, (void *)to->predecessors, to->predecessor_count);
    to->predecessors[to->predecessor_count++] = from;
}

static void find_successors(Graph *g, const Outline *outline, const Code *code, OutlineBlock *block)
{
    uint32_t last = block->first_site;
    while (!ends_block(code->sites[last].op) && !outline->at_site[last + 1])
        last++;
    block->end_site = last + 1;
    const Site *site = &code->sites[last];
    Instruction instruction = instruction_read(code, site);
    uint32_t targets = instruction_target_count(&instruction);
    block->successors = graph_allocate(g, targets + 1, sizeof(OutlineBlock *));
    for (uint32_t k = 0; k < targets; k++)
        connect(g, block, outline->at_site[code_first_site(code, instruction_target(&instruction, site, k))]);
    if (!op_has(instruction.op, OP_ENDS))
        connect(g, block, outline->at_site[last + 1]);
}

static void note_writes(const Code *code, const OutlineBlock *block, uint64_t *written)
{
    for (const Site *site = code->sites + block->first_site; site < code->sites + block->end_site; site++)
        if (op_infos[site->op].out_offset)
            bit_set(written,
                    *(const uint16_t *)(code->instructions + site->offset + op_infos[site->op].out_offset));
}

/* Walks back from the edges that return to `header`, if there are any. */
static void study_loop(Graph *g, const Code *code, OutlineBlock *header, OutlineBlock **stack)
{
    uint32_t height = 0;
    header->mark = header;
    for (OutlineBlock *block = header;; block = stack[--height]) {
        for (uint32_t i = 0; i < block->predecessor_count; i++) {
            OutlineBlock *predecessor = block->predecessors[i];
            if (predecessor->order < header->order) {
                header->irreducible |= block != header;
                continue;
            }
            header->is_header = true;
            if (predecessor->mark != header) {
                predecessor->mark = header;
                stack[height++] = predecessor;
            }
        }
        if (!header->is_header)
            return;
        if (!header->written)
            header->written = graph_allocate(g, (code->frame_slots + 63) / 64, sizeof(uint64_t));
        note_writes(code, block, header->written);
        if (!height)
            return;
    }
}

Outline outline_code(Graph *g, const Code *code, uint32_t entry_site)
{
    Outline outline = {.at_site = graph_allocate(g, code->site_count + 1, sizeof(OutlineBlock *))};
    start_block(g, &outline, entry_site);
    uint32_t position = find_starts(g, &outline, code), height = 0;
    OutlineBlock **stack = graph_allocate(g, position, sizeof(OutlineBlock *));
    OutlineBlock **blocks = graph_allocate(g, position + 1, sizeof(OutlineBlock *));
    for (OutlineBlock *next = outline.at_site[entry_site]; next || height;) {
        if (next && !next->visited) {
            next->visited = true;
            find_successors(g, &outline, code, next);
            stack[height++] = next;
        }
        /* Until a block is finished, `order` counts the successors that have been tried. */
        OutlineBlock *block = stack[height - 1];
        next = block->order < block->successor_count ? block->successors[block->order++] : NULL;
        if (!next)
            blocks[--position] = stack[--height];
    }
    outline.blocks = blocks + position;
    for (uint32_t i = 0; outline.blocks[i]; i++)
        outline.blocks[i]->order = i;
    for (uint32_t i = 0; outline.blocks[i]; i++)
        study_loop(g, code, outline.blocks[i], stack);
    return outline;
}
