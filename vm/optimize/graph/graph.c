#include "vm/optimize/graph/graph.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/objects/mirror.h"

#define CHUNK_BYTES ((size_t)32 << 10)
#define LASTING_CHUNK_BYTES 256

struct Chunk {
    Chunk *next;
    uint32_t used, size; /* Counting this header. */
};

static void *chunks_allocate(Chunk **chunks, size_t size_bytes, size_t chunk_bytes)
{
    size_t size = ALIGN_UP(size_bytes, sizeof(uint64_t));
    if (!*chunks || (*chunks)->size - (*chunks)->used < size) {
        size_t capacity = sizeof(Chunk) + size > chunk_bytes ? sizeof(Chunk) + size : chunk_bytes;
        Chunk *chunk = xmalloc(capacity);
        *chunk = (Chunk){*chunks, sizeof(Chunk), (uint32_t)capacity};
        *chunks = chunk;
    }
    (*chunks)->used += size;
    return memset((uint8_t *)*chunks + (*chunks)->used - size, 0, size);
}

void chunks_free(Chunk *chunks)
{
    for (Chunk *next; chunks; chunks = next) {
        next = chunks->next;
        free(chunks);
    }
}

void *graph_allocate(Graph *g, size_t count, size_t size_bytes)
{
    return chunks_allocate(&g->arena, count * size_bytes, CHUNK_BYTES);
}

void *graph_allocate_lasting(Graph *g, size_t size_bytes)
{
    return chunks_allocate(&g->lasting, size_bytes, LASTING_CHUNK_BYTES);
}

void graph_reserve_lasting(Graph *g, size_t size_bytes)
{
    chunks_allocate(&g->lasting, size_bytes, 0);
    g->lasting->used -= size_bytes;
}

void *graph_grow(Graph *g, void *array, uint32_t count)
{
    if (count & (count - 1))
        return array;
    void *larger = graph_allocate(g, count ? 2 * (size_t)count : 1, sizeof(void *));
    return count ? memcpy(larger, array, count * sizeof(void *)) : larger;
}

void graph_release(Graph *g)
{
    chunks_free(g->arena);
    chunks_free(g->lasting);
    free((void *)g->constants.items);
    free((void *)g->parameters.items);
    free((void *)g->assumptions.items);
    free(g->inlined.items);
}

Node *node_new(Graph *g, unsigned op, uint32_t input_count)
{
    Node *node = graph_allocate(g, 1, sizeof(Node) + input_count * sizeof(Node *));
    node->op = (uint16_t)op;
    node->input_count = (uint16_t)input_count;
    node->inputs = (Node **)(node + 1);
    node->id = g->node_count++;
    node->slot = NO_SLOT;
    return node;
}

Node *node_private_constant(Graph *g, int64_t value)
{
    for (uint32_t i = 0; i < g->constants.count; i++)
        if (node_is(g->constants.items[i], value))
            return g->constants.items[i];
    Node *node = node_new(g, OP_constant, 0);
    IMMEDIATE(node, value) = value;
    node->type.narrow = value == 0 || value == 1 ? TYPE_BOOLEAN : 0;
    node->is_private = value != 0;
    VECTOR_PUSH(&g->constants, node);
    return node;
}

Node *node_constant(Graph *g, int64_t value)
{
    Node *node = node_private_constant(g, value);
    node->is_private = false;
    return node;
}

Node *node_constant_ref(Graph *g, Ref object, RefSlot *slot)
{
    assert(!slot || gc_load(slot) == object);
    if (!object)
        return node_constant(g, 0);
    for (uint32_t i = 0; i < g->constants.count; i++)
        if (g->constants.items[i]->object && *g->constants.items[i]->object == object)
            return g->constants.items[i];
    bool is_mirror = object_class(object) == object_class(g->root->method->holder->mirror);
    Node *node = node_new(g, is_mirror ? OP_constant_class : OP_constant_ref, 0);
    if (is_mirror)
        IMMEDIATE(node, mirror) = object;
    else
        IMMEDIATE(node, slot) = (int64_t)(uintptr_t)slot;
    node->object = handle_new(g->thread, object);
    node->type = (Type){object_class(object), .exact = true, .non_null = true};
    VECTOR_PUSH(&g->constants, node);
    return node;
}

Node *node_new_like(Graph *g, const Node *like, Op op, Node *first, Node *second)
{
    Node *node = node_new(g, op, op_infos[op].input_count);
    assert(node->input_count == (first != NULL) + (second != NULL));
    for (unsigned i = 0; i < node->input_count; i++)
        node->inputs[i] = i ? second : first;
    node->scope = like->scope;
    node->bci = like->bci;
    node->unguarded = like->unguarded;
    return node;
}

Node *node_new_phi(Graph *g, Block *block)
{
    Node *phi = node_new(g, NODE_PHI, 0);
    phi->block = block;
    phi->next = block->phis;
    block->phis = phi;
    return phi;
}

Block *block_new(Graph *g, Block *dominator, float frequency)
{
    Block *block = graph_allocate(g, 1, sizeof *block);
    block->dominator = dominator;
    block->depth = dominator ? dominator->depth + 1 : 0;
    block->frequency = frequency;
    g->block_count++;
    return block;
}

void block_append(Block *block, Node *node)
{
    assert(!block->successor_count);
    node->block = block;
    *(block->last ? &block->last->next : &block->first) = node;
    block->last = node;
}

static Node **link_to(const Node *node)
{
    Node **link = &node->block->first;
    while (*link != node)
        link = &(*link)->next;
    return link;
}

void block_insert_before(Node *next, Node *node)
{
    *link_to(next) = node;
    node->block = next->block;
    node->next = next;
}

void block_remove(Node *node)
{
    assert(node != node->block->last);
    *link_to(node) = node->next;
}

void block_jump(Graph *g, Block *from, Block *to)
{
    block_append(from, node_new(g, OP_jump, 0));
    from->successors = graph_allocate(g, 1, sizeof(Block *));
    from->successors[from->successor_count++] = to;
    to->predecessors = graph_grow(g, (void *)to->predecessors, to->predecessor_count);
    to->predecessors[to->predecessor_count++] = from;
}

bool phi_replace_if_redundant(Node *phi)
{
    Node *only = NULL;
    for (unsigned i = 0; i < phi->input_count; i++) {
        Node *input = node_resolve(phi->inputs[i]);
        if (input != phi && only && input != only)
            return false;
        if (input != phi)
            only = input;
    }
    phi->replacement = only;
    return only;
}

static bool has_effect(const Node *node)
{
    /* The code itself keeps its constants. */
    if (node->op == OP_keep_alive)
        return !node_is_constant(node_resolve(node->inputs[0]));
    return node_may_throw(node) || node == node->block->last ||
           node_has(node, OP_WRITES | OP_ORDERS | OP_DECLINES | OP_CALL | OP_EMPTY) ||
           node->op == OP_register_finalizer;
}

typedef VECTOR(Node *) NodeStack;

static void need(NodeStack *stack, Node **use)
{
    Node *node = *use = node_resolve(*use);
    if (!node->needed) {
        node->needed = true;
        VECTOR_PUSH(stack, node);
    }
}

static Node *drop_unneeded(Node **link)
{
    Node *last = NULL;
    while (*link) {
        if ((*link)->needed) {
            last = *link;
            link = &last->next;
        } else {
            *link = (*link)->next;
        }
    }
    return last;
}

void graph_clean(Graph *g)
{
    for (bool again = true; again;) {
        again = false;
        FOR_EACH_BLOCK (block, g)
            FOR_EACH_NODE (phi, block->phis)
                again |= !phi->replacement && phi_replace_if_redundant(phi);
    }
    NodeStack stack = {0};
    FOR_EACH_BLOCK (block, g) {
        FOR_EACH_NODE (phi, block->phis)
            phi->needed = false;
        FOR_EACH_NODE (node, block->first) {
            node->needed = !node->replacement && has_effect(node);
            if (node->needed)
                VECTOR_PUSH(&stack, node);
        }
    }
    while (stack.count) {
        Node *node = stack.items[--stack.count];
        for (unsigned i = 0; i < node->input_count; i++)
            need(&stack, &node->inputs[i]);
        FOR_EACH_STATE_USE (use, node)
            need(&stack, &use->value);
    }
    free((void *)stack.items);
    FOR_EACH_BLOCK (block, g) {
        drop_unneeded(&block->phis);
        block->last = drop_unneeded(&block->first);
    }
}
