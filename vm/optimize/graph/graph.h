/* A hot method and what is inlined into it, in static single-assignment form.
 *
 * Nodes are the instructions of threaded code, in their general forms. There are no exception edges and no
 * cold paths: for both, a node carries the State of the first-level frames that take over. A block that ends
 * in a branch has successors of its own, so every phi's input can be placed in the block that it comes from.
 */
#pragma once

#include "runtime/classes/code.h"
#include "runtime/stacks/handle.h"
#include "vm/code/instruction.h"
#include "vm/optimize/graph/plan.h"

typedef struct Block Block;
typedef struct Chunk Chunk;
typedef struct Node Node;

enum {
    NODE_PHI = OP_COUNT,
    NODE_PARAMETER, /* In its slot when the code is entered. */
};

#define NO_SLOT UINT16_MAX
/* A frame's last slots hold no value: one breaks cycles of moves, and one is for the return pc. */
#define RESERVED_SLOTS 2

/* What is certain of a value. */
typedef struct {
    Class *class; /* It is null or an instance of this. */
    bool exact, non_null;
    uint8_t narrow; /* The BasicType, if it is an int within the range of that. */
} Type;

typedef struct {
    Node *value;
    uint16_t to; /* As in StateValue. */
    uint8_t width;
    bool only_holds; /* As in Node. */
    bool handled;    /* A handler of its own frame may read it. */
} StateEntry;

/* As ExitState, with nodes for values. */
typedef struct State {
    struct State *caller;
    const Code *code;
    Node *object;
    uint32_t site, count;
    bool measured;
    bool guarded; /* Its own frame is inside the range of an exception handler. */
    const struct ExitState *emitted;
    StateEntry entries[];
} State;

struct Node {
    uint16_t op;
    uint16_t input_count;
    uint16_t bci;
    uint16_t slot;
    uint32_t id;
    bool cannot_throw, needed, escapes;
    bool unguarded;    /* No handler covers its site, in any of the frames. */
    bool is_transient; /* As in SiteHint. */
    bool stable;       /* A constant array whose elements never change once they are set. */
    /* A phi or keep_alive for a local that nothing reads (vm/decode/held_locals.h). Nobody can see the end of
     * an object that has no other use, so this is no reason to allocate one. */
    bool only_holds;
    /* A number, or an instruction that holds one, which only the running program's data has given. It may
     * differ in another run, and may be secret. */
    bool is_private;
    Node **inputs;
    const bool *input_is_ref; /* Of a variadic instruction. */
    int64_t immediates[MAX_IMMEDIATES];
    union {
        uint32_t variable;      /* Of a phi that is being made: the slot or the field that it stands for. */
        uint32_t wished_slot;   /* Of a phi, while slots are allocated. */
        uint32_t object_number; /* Of an allocation that has been replaced. */
    };
    Block *block; /* Null for a constant, which is placed where it is needed. */
    Node *next;
    Node *replacement;
    const Scope *scope;
    State *state;

    Type type;
    /* A declared type that is looked up only if somebody asks. */
    const char *descriptor;
    const Class *descriptor_holder;
    const Field *field; /* That it loads or stores, if known. */
    Handle object;      /* The value of a constant reference. */
    struct Fact *facts; /* About this value, and the nodes that have it as their first input. */
    Node *phi;          /* One that it is an input of. */
    Node *copy;         /* Of a constant: where it was last placed. */
    uint32_t last_use;
};

struct Block {
    Node *phis, *first, *last; /* The last node ends the block. */
    Block **predecessors, **successors;
    uint32_t predecessor_count, successor_count;
    const int32_t *keys; /* Of a lookup switch. A branch lists its label's block first. */
    Block *dominator;
    Block *loop;       /* The header of the innermost loop that holds it. */
    Block *outer_loop; /* Of a header. */
    /* Of a header with one way in, if its loop may be guarded: an `assume` at the end of the block before,
     * which has the state for the guards. hoist_invariants removes it. */
    Node *entry_mark;
    uint64_t written;  /* Of a header, after graph_find_writes: a bit for each class of memory that its loop
                          may write. */
    uint32_t depth;    /* In the tree of dominators. */
    uint32_t order;    /* Its index in Graph.blocks. */
    float frequency;   /* In runs of first-level code. */
    int32_t bytecodes; /* That it stands for. Only -Xstats counts them. */
    bool visited, irreducible;
    bool placed, skipped; /* In the layout; left out of it because it only jumps on. */
    uint32_t label;
    const Instruction *vector_loop; /* To run at its end, once the phis have their values; or null. */
    const Node *vector_place;       /* Where in the source a trace or a profile shows it. */
    const Node **vector_values;     /* What each step of its program stands for. Only a check needs them. */
    uint64_t *live_in, *live_out;
    union { /* Scratch for a pass. */
        Node **values;
        struct Path *path;
    };
};

#define ANY_SITE UINT32_MAX

/* Whether the pack has code for that entrance, which is faster than any made here would be. */
typedef bool IsPacked(const Method *method, uint32_t site);

typedef struct {
    Thread *thread;
    Code *root;
    uint32_t entry_site; /* Not 0 when a running loop enters. */
    Plan *plan;          /* That is being written or followed, or null. */
    IsPacked *is_packed; /* Null unless this is ordinary code beside a pack. */
    const Scope *root_scope;
    Chunk *arena;
    Block *entry;
    Block **blocks; /* In reverse postorder, once graph_order has run. */
    uint32_t block_count, node_count, frame_slots;
    uint32_t replaced_count; /* Objects. */
    VECTOR(Node *) constants, parameters;
    VECTOR(Method *) assumptions;   /* Taken not to be overridden. */
    VECTOR(uint32_t) inlined;       /* As in Optimized. */
    bool has_handlers;              /* One of its methods has. Each loop then starts with an `assume`. */
    bool is_stopgap;                /* It may be dropped for a pack's code, so its loops do too. */
    bool has_loops, is_irreducible; /* Set by graph_order. */
    bool met_loop;                  /* The builder did, though it may have left out the way round. */
    bool has_probation;             /* As in Job. */
    bool lacked_memory;             /* That is why no code was made. */
    Chunk *lasting;                 /* Records that the code will own. */
    Ref kept;                       /* Becomes Code.constants. */
} Graph;

/* Zeroed memory that lasts until graph_release. */
void *graph_allocate(Graph *g, size_t count, size_t size_bytes) __attribute__((returns_nonnull));
/* Zeroed memory that passes to the finished code. */
void *graph_allocate_lasting(Graph *g, size_t size_bytes) __attribute__((returns_nonnull));
/* Says how much of that is still to come, a multiple of 8, so that none is wasted. */
void graph_reserve_lasting(Graph *g, size_t size_bytes);
/* Makes room for one more pointer in an array from graph_allocate that holds `count`. */
void *graph_grow(Graph *g, void *array, uint32_t count) __attribute__((returns_nonnull));
void graph_release(Graph *g);
void chunks_free(Chunk *chunks);

Node *node_new(Graph *g, unsigned op, uint32_t input_count);
Node *node_constant(Graph *g, int64_t value);
/* The same for a value that does not come from bytecode. */
Node *node_private_constant(Graph *g, int64_t value);
/* `slot` holds the object for good, or is null. Does not collect. */
Node *node_constant_ref(Graph *g, Ref object, RefSlot *slot);
/* One that stands where `like` does in the source, and is in no block yet. */
Node *node_new_like(Graph *g, const Node *like, Op op, Node *first, Node *second);
Node *node_new_phi(Graph *g, Block *block);

Block *block_new(Graph *g, Block *dominator, float frequency);
void block_append(Block *block, Node *node);
void block_insert_before(Node *next, Node *node);
void block_remove(Node *node);
/* Ends `from` with a jump to `to`. */
void block_jump(Graph *g, Block *from, Block *to);

/* Gives the phi a replacement if all its inputs are one value, or itself. */
bool phi_replace_if_redundant(Node *phi);
/* Applies replacements, and removes redundant phis and nodes that nothing needs. */
void graph_clean(Graph *g);

static inline bool node_is_constant(const Node *node)
{
    return !node->block && node->op != NODE_PARAMETER;
}

static inline bool node_is_number(const Node *node)
{
    return !node->block && node->op == OP_constant;
}

static inline int64_t node_number(const Node *node)
{
    return IMMEDIATE(node, value);
}

static inline bool node_is(const Node *node, int64_t value)
{
    return node_is_number(node) && node_number(node) == value;
}

static inline OpFamily node_family(const Node *node)
{
    return node->op < OP_COUNT ? op_family(node->op) : FAMILY_NONE;
}

/* The class that a node's `id` names. */
static inline Class *node_class(const Node *node)
{
    return class_from_id((uint32_t)IMMEDIATE(node, id));
}

static inline bool node_has(const Node *node, uint32_t flags)
{
    return node->op < OP_COUNT && op_has(node->op, flags);
}

static inline bool node_accesses_field(const Node *node)
{
    return node_family(node) == FAMILY_get_field || node_family(node) == FAMILY_put_field;
}

static inline bool node_may_throw(const Node *node)
{
    return node_has(node, OP_MAY_THROW) && !node->cannot_throw;
}

static inline Node *node_resolve(Node *node)
{
    while (node->replacement)
        node = node->replacement;
    return node;
}

/* Runs the following statement with `use` at each value in a state and its callers. */
#define FOR_EACH_ENTRY(use, first)                                 \
    for (State *state_ = (first); state_; state_ = state_->caller) \
        for (StateEntry *use = state_->entries; (use) < state_->entries + state_->count; (use)++)
#define FOR_EACH_STATE_USE(use, node) FOR_EACH_ENTRY (use, (node)->state)

/* The same at each value that the program may need if an exception arises there: those that a handler reads,
 * and all those of the frames that it may return to. */
#define FOR_EACH_HANDLED_USE(use, node)                                                           \
    for (State *state_ = (node)->state, *guarded_ = NULL; state_;                                 \
         guarded_ = state_->guarded ? state_ : guarded_, state_ = state_->caller)                 \
        for (StateEntry *use = state_->entries; (use) < state_->entries + state_->count; (use)++) \
            if (((use)->handled || guarded_) && !(use)->only_holds)

#define FOR_EACH_BLOCK(block, g) for (Block **at_ = (g)->blocks, *block; ((block) = *at_); at_++)
#define FOR_EACH_NODE(node, first) for (Node *node = (first); (node); (node) = (node)->next)
