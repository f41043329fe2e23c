/* Builds the graph by running first-level code abstractly, inlining and simplifying as it goes.
 *
 * A Path is one way through the code so far. It runs to the end of an outline block, and then waits at the
 * next until all others that lead there have arrived, unless that block can be decided for it alone. */
#pragma once

#include "runtime/frames/live_slots.h"
#include "vm/code/instruction.h"
#include "vm/optimize/build/outline.h"
#include "vm/optimize/graph/graph.h"

/* Fields and elements fall into this many classes, and a write changes the version of its class. */
#define MEMORY_CLASSES 64

/* One activation of first-level code: the root, or an inlined call. */
typedef struct Frame {
    struct Frame *caller;
    Code *code;
    /* They differ in the root of code that a running loop enters, which goes on holding its locals. */
    const Liveness *liveness, *reads;
    const Scope *scope;
    Outline outline;
    float scale; /* From the counts in its code to frequencies. */
    uint32_t depth;
    uint32_t total_slots; /* Of its first-level frame and those of its callers. */
    uint32_t call_site;
    Node **caller_slots;
    State *caller_state;
    State *handler_state; /* Where an exception that leaves it is caught, if that is inside the graph. */
} Frame;

typedef struct Path {
    Frame *frame;
    Node **slots;
    Block *block;
    float frequency;
    uint32_t memory[MEMORY_CLASSES];
    uint32_t assumed_below; /* Objects in nodes of lower ids existed when the hierarchy was last checked. */
    bool may_be_dropped;    /* Since the last `assume`, it may have learnt that an agent changed a method. */
    struct Path *next;
} Path;

typedef struct {
    Graph *graph;
    Path *path;                 /* The one being extended. */
    uint32_t site;              /* Where it is, in its frame's code. */
    VECTOR(Block *) dominators; /* Of its block, by depth. */
    VECTOR(Node *) loop_exits;
    uint32_t memory_version;
    uint32_t size;      /* Of the graph, in instructions. */
    uint32_t inlined;   /* Calls, which take time even if nothing is left of them. */
    uint32_t shortcuts; /* Blocks that are being run for one path alone, one inside another. */
    bool prunes, trusts_profiles;
    bool is_refining;  /* The graph is complete, and there are no frames. */
    State *call_state; /* While an intrinsic that may decline is inlined: the state before its call. */
} Builder;

/* build.c */

/* `attempts` is how often the method has been optimised before. Polls. */
void build_graph(Graph *g, uint32_t attempts);
/* The slots of the first-level frame that the graph takes over, and hands back at an exit. */
const Liveness *graph_root_liveness(const Graph *g);

void builder_select(Builder *b, Path *path);
/* Whether speculation at the site has kept failing. */
bool builder_distrusts(const Builder *b, const Code *code, uint32_t site);
Node *builder_slot_value(Builder *b, uint16_t slot);
/* Ends the path's block with a branch. Sets the two paths that go on; one is null if it cannot be taken. */
void builder_branch(Builder *b, Node *branch, float taken_share, Path **taken, Path **not_taken);
/* Sends the path on to a site of its frame. */
void builder_flow(Builder *b, uint32_t site);
/* Runs `callee` in place of the call at the present site. */
void builder_inline(Builder *b, Code *callee, Node *const *arguments);

/* states.c */

/* Of a site: before it runs, while its callee does, or once it has thrown. */
typedef enum {
    BEFORE,
    ACROSS,
    THROWN,
} Moment;

LiveSet live_at(const Liveness *liveness, uint32_t site, Moment moment);
/* Whether the slot is live only because its frame holds its locals. */
bool is_only_held(const Frame *frame, uint32_t site, Moment moment, uint32_t slot);
State *builder_capture(Builder *b, Moment moment);
void builder_hold_locals(Builder *b);
/* A node at the present site, not yet in a block. */
Node *builder_node(Builder *b, Op op, Node *const *inputs, uint32_t count);
/* Appends it as it is. */
Node *builder_append(Builder *b, Node *node);
/* The state that starts the present site again. */
State *builder_state_before(Builder *b);
/* Ends the path with an exit to the present site. */
void builder_exit(Builder *b);

/* merge.c */

/* Ends the path with a jump to a block that exists already. */
void builder_join(Builder *b, Path *path, Block *block);
/* Makes one path of those that wait at a block. */
Path *builder_merge(Builder *b, OutlineBlock *target);

/* calls.c */

/* Lets the code exit to the present site, once it is dropped. */
void builder_assume(Builder *b);
/* Ends the path at the call: it goes on at the next site, in one or several ways. */
void build_call(Builder *b, const Instruction *instruction, Node **arguments);

/* simplify.c */

/* Appends the node if it is needed, and returns the value that it has. */
Node *simplify(Builder *b, Node *node);
/* The value that the node has if it is not needed, else null. May rewrite the node. */
Node *simplify_in_place(Builder *b, Node *node);
/* Returns 1 or 0 if the branch is always or never taken; otherwise -1, perhaps after rewriting it. */
int simplify_branch(Builder *b, Node *branch);
/* Whether it is a cast of an object that cannot pass. */
bool cast_must_fail(Builder *b, const Node *node);

/* constants.c */

const Field *field_at_site(const Builder *b);
/* The value of a load if it can never change, else null. Notes the declared type of a field. */
Node *fold_load(Builder *b, Node *load);
/* A field of a constant object, taken to be constant. */
Node *fold_field(Builder *b, const Node *object, uint32_t offset);

/* ranges.c */

/* That a value stands to another in one of some orders. */
typedef struct {
    const Node *other;
    unsigned orders;
} Comparison;

typedef struct {
    int64_t min, max;
} Range;

/* Of an int. */
Range range_of(const Builder *b, const Node *value);
/* As simplify_branch, for a branch on integers. */
int decide_comparison(const Builder *b, const Node *branch);

/* facts.c: what holds on the present path. */

Type type_of(Builder *b, Node *value);
/* What holds of a value that is either. */
Type type_meet(Type a, Type b);
/* For later passes: what holds at the end of a block. */
Type type_in_block(Graph *g, Node *value, const Block *block);
void set_type_in_block(Graph *g, Node *value, const Block *block, Type type);
void learn_type(Builder *b, Node *value, Type learnt);
void declare_type(Node *value, const Class *holder, const char *descriptor);
void learn_branch(Builder *b, Node *branch, bool taken);
/* As simplify_branch, from earlier branches alone. */
int recall_branch(Builder *b, const Node *branch);
/* A value that an equal node gave earlier, or that a store left; else null. */
Node *recall_value(Builder *b, const Node *node);
/* Notes what an appended node does to memory and tells of its inputs. */
void learn_effects(Builder *b, Node *node);
void forget_memory(Builder *b);
/* Keeps of the memory of `path` what `other` agrees on. */
void merge_memory(Builder *b, Path *path, const Path *other);
/* The integer branches that compare the value, as their conditions hold. Start with `*fact` null; false at
 * the end. */
bool next_comparison(const Builder *b, const Node *value, const struct Fact **fact, Comparison *comparison);

/* The class of the memory that a node names, or -1 if it names none. */
int node_memory_class(const Node *node);
bool node_clobbers_memory(const Node *node);
/* Sets Block.written. */
void graph_find_writes(Graph *g);

/* The instruction that cuts an int down to a width, or OP_NONE. */
Op op_narrowing(Width width);
bool node_fits_width(const Node *value, Width width);
