/* What is known of values on a path. A fact hangs from the value that it is about, and holds wherever the
 * block that established it dominates. */
#include <string.h>

#include "loader/load/by_name.h"
#include "vm/code/passes.h"
#include "vm/optimize/build/builder.h"
#include "vm/optimize/graph/flow.h"

/* Bounds the search among the facts of a much-used value, newest first. */
#define MAX_FACTS_SEARCHED 64

typedef enum {
    FACT_TYPE,
    FACT_BRANCH,
    FACT_VALUE, /* `node` was computed, or stored to. */
} FactKind;

typedef struct Fact {
    struct Fact *next;
    const Block *block;
    FactKind kind;
    uint32_t version; /* Of the memory that `node` reads; for a branch, whether it was taken. */
    const Node *node;
    Node *value;
    Type type;
} Fact;

static void add_fact(Builder *b, Node *subject, Fact fact)
{
    Fact *added = graph_allocate(b->graph, 1, sizeof fact);
    *added = fact;
    added->block = b->path->block;
    added->next = subject->facts;
    subject->facts = added;
}

static bool holds(const Builder *b, const Fact *fact, FactKind kind)
{
    return fact->kind == kind && fact->block->depth < b->dominators.count &&
           b->dominators.items[fact->block->depth] == fact->block;
}

static bool is_final(const Class *class)
{
    return test_kind_for(class) == TEST_EXACT;
}

void declare_type(Node *value, const Class *holder, const char *descriptor)
{
    if (descriptor_type(descriptor) == TYPE_REF) {
        value->descriptor = descriptor;
        value->descriptor_holder = holder;
    } else if (type_size_shift(descriptor_type(descriptor)) < 2) {
        value->type.narrow = (uint8_t)*descriptor;
    }
}

/* The verifier does not check interface types, so a declared one promises nothing. */
static void look_up_declared_type(Graph *g, Node *value)
{
    const char *descriptor = value->descriptor;
    size_t length = (size_t)(descriptor_skip(descriptor) - descriptor);
    const Symbol *name =
        *descriptor == 'L' ? symbol_find(descriptor + 1, length - 2) : symbol_find(descriptor, length);
    Class *class = name ? loader_find_certain(value->descriptor_holder->loader, name) : NULL;
    bool promises = class && !class_is_interface(class_element(class));
    if (plan_allows(g->plan, promises, "a class that it names is not loaded") && promises) {
        value->type.class = class;
        value->type.exact = is_final(class);
    }
    value->descriptor = NULL;
}

Type type_of(Builder *b, Node *value)
{
    if (value->descriptor)
        look_up_declared_type(b->graph, value);
    unsigned searched = 0;
    for (const Fact *fact = value->facts; fact && searched++ < MAX_FACTS_SEARCHED; fact = fact->next)
        if (holds(b, fact, FACT_TYPE))
            return fact->type;
    return value->type;
}

Type type_meet(Type a, Type b)
{
    Class *class = a.class;
    while (class && !(b.class && class_is_subtype(b.class, class)))
        class = class_is_array(class) ? NULL : class->super;
    return (Type){class, a.exact && b.exact && a.class == b.class, a.non_null && b.non_null,
                  a.narrow == b.narrow ? a.narrow : 0};
}

Type type_in_block(Graph *g, Node *value, const Block *block)
{
    if (value->descriptor)
        look_up_declared_type(g, value);
    for (const Fact *fact = value->facts; fact; fact = fact->next)
        if (fact->kind == FACT_TYPE && block_dominates(fact->block, block))
            return fact->type;
    return value->type;
}

void set_type_in_block(Graph *g, Node *value, const Block *block, Type type)
{
    Fact *fact = graph_allocate(g, 1, sizeof *fact);
    *fact = (Fact){value->facts, block, FACT_TYPE, .type = type};
    value->facts = fact;
}

void learn_type(Builder *b, Node *value, Type learnt)
{
    if (node_is_constant(value))
        return;
    Type known = type_of(b, value), type = known;
    type.non_null |= learnt.non_null;
    bool narrower = learnt.class && !known.exact &&
                    (!known.class || learnt.exact || !class_is_subtype(known.class, learnt.class));
    if (narrower) {
        type.class = learnt.class;
        type.exact = learnt.exact || is_final(learnt.class);
    }
    if (narrower || type.non_null != known.non_null)
        set_type_in_block(b->graph, value, b->path->block, type);
}

static bool same_operands(const Node *a, const Node *b, unsigned input_count)
{
    for (unsigned i = 0; i < input_count; i++)
        if (a->inputs[i] != b->inputs[i])
            return false;
    return memcmp(a->immediates, b->immediates, sizeof a->immediates) == 0;
}

void learn_branch(Builder *b, Node *branch, bool taken)
{
    Op holding = taken ? branch->op : op_infos[branch->op].negation;
    Node *subject = branch->inputs[0];
    if (op_family(holding) == FAMILY_if_instance) {
        learn_type(
            b, subject,
            (Type){node_class(branch), .exact = op_infos[holding].test == TEST_EXACT, .non_null = true});
    } else if (holding == OP_if_selects) {
        Class *holder = ((Method *)method_area_at((uint32_t)IMMEDIATE(branch, method)))->holder;
        learn_type(b, subject, (Type){holder, .non_null = true});
    } else if (holding == OP_if_ane && node_is(branch->inputs[1], 0)) {
        learn_type(b, subject, (Type){.non_null = true});
    }
    add_fact(b, subject, (Fact){.kind = FACT_BRANCH, .node = branch, .version = taken});
    if (op_family(holding) == FAMILY_if_integers && !node_is_number(branch->inputs[1]))
        add_fact(b, branch->inputs[1], (Fact){.kind = FACT_BRANCH, .node = branch, .version = taken});
}

bool next_comparison(const Builder *b, const Node *value, const Fact **fact, Comparison *comparison)
{
    unsigned searched = 0;
    for (*fact = *fact ? (*fact)->next : value->facts; *fact && searched++ < MAX_FACTS_SEARCHED;
         *fact = (*fact)->next) {
        const Node *branch = (*fact)->node;
        if (!holds(b, *fact, FACT_BRANCH) || node_family(branch) != FAMILY_if_integers)
            continue;
        Op holding = (*fact)->version ? branch->op : op_infos[branch->op].negation;
        bool is_first = branch->inputs[0] == value;
        *comparison = (Comparison){branch->inputs[is_first],
                                   orders_of_branch(is_first ? holding : op_infos[holding].swapped)};
        return true;
    }
    return false;
}

int recall_branch(Builder *b, const Node *branch)
{
    unsigned searched = 0;
    for (const Fact *fact = branch->inputs[0]->facts; fact && searched++ < MAX_FACTS_SEARCHED;
         fact = fact->next)
        if (holds(b, fact, FACT_BRANCH) &&
            (fact->node->op == branch->op || fact->node->op == op_infos[branch->op].negation) &&
            same_operands(fact->node, branch, branch->input_count))
            return (fact->node->op == branch->op) == (bool)fact->version;
    return -1;
}

Op op_narrowing(Width width)
{
    return width == WIDTH_I8 ? OP_i2b : width == WIDTH_U16 ? OP_i2c : width == WIDTH_I16 ? OP_i2s : OP_NONE;
}

bool node_fits_width(const Node *value, Width width)
{
    int64_t narrowed;
    if (op_narrowing(width) == OP_NONE || value->type.narrow == TYPE_BOOLEAN)
        return true;
    if (node_is_number(value))
        return op_fold(op_narrowing(width), (int64_t[]){node_number(value)}, &narrowed) &&
               narrowed == node_number(value);
    return value->type.narrow && width_of(value->type.narrow) == width;
}

/* Each width of element has a class of its own, and fields share the rest. That must not differ between runs,
 * or the code's shape would. */
int node_memory_class(const Node *node)
{
    const OpInfo *info = &op_infos[node->op];
    if (info->flags & OP_ORDERS)
        return -1;
    if (info->memory == MEMORY_ELEMENT)
        return info->width;
    if (info->memory == MEMORY_NONE || !node->field)
        return -1;
    const Symbol *name = node->field->name;
    uint32_t mixed = node->field->offset * 61 + name->length * 17 + (uint8_t)name->text[0] * 5 +
                     (uint8_t)name->text[name->length - 1];
    return WIDTH_COUNT + (int)(mixed % (MEMORY_CLASSES - WIDTH_COUNT));
}

bool node_clobbers_memory(const Node *node)
{
    return node_has(node, OP_ORDERS | OP_CALL) || (node_has(node, OP_WRITES) && node_memory_class(node) < 0);
}

void graph_find_writes(Graph *g)
{
    _Static_assert(MEMORY_CLASSES <= 64, "Block.written has a bit for each");
    FOR_EACH_BLOCK (block, g) {
        uint64_t written = block->written = 0;
        for (const Node *node = block->loop ? block->first : NULL; node; node = node->next)
            if (node_clobbers_memory(node))
                written = UINT64_MAX;
            else if (node_has(node, OP_WRITES))
                written |= (uint64_t)1 << node_memory_class(node);
        for (Block *loop = block->loop; loop; loop = loop->outer_loop)
            loop->written |= written;
    }
}

/* Statics have no input, so their facts hang from a constant. */
static Node *subject_of(Builder *b, const Node *node)
{
    for (unsigned i = 0; i < node->input_count && !node_has(node, OP_READS | OP_WRITES); i++)
        if (!node_is_number(node->inputs[i]))
            return node->inputs[i];
    bool is_static = op_infos[node->op].memory == MEMORY_STATIC;
    return node->input_count && !is_static ? node->inputs[0] : node_constant(b->graph, 0);
}

static bool is_repeatable(const Node *node)
{
    return node_has(node, OP_FOLDS | OP_REPEATS) ? op_infos[node->op].out_offset
                                                 : node_has(node, OP_READS) && node_memory_class(node) >= 0;
}

static uint32_t version_read(const Builder *b, const Node *node)
{
    return node_has(node, OP_READS | OP_WRITES) ? b->path->memory[node_memory_class(node)] : 0;
}

/* The load that would read back exactly what a store wrote, or OP_NONE. */
static Op load_of_store(const Node *store)
{
    const OpInfo *info = &op_infos[store->op];
    if (info->memory == MEMORY_ELEMENT)
        return op_narrowing(info->width) == OP_NONE ? op_of_family(FAMILY_array_load, info->width) : OP_NONE;
    return node_fits_width(store->inputs[store->input_count - 1], info->width)
               ? op_for_field(info->memory == MEMORY_STATIC, false, false, info->width)
               : OP_NONE;
}

Node *recall_value(Builder *b, const Node *node)
{
    if (!is_repeatable(node))
        return NULL;
    unsigned searched = 0;
    for (const Fact *fact = subject_of(b, node)->facts; fact && searched++ < MAX_FACTS_SEARCHED;
         fact = fact->next)
        if (holds(b, fact, FACT_VALUE) && fact->version == version_read(b, node) &&
            (node_has(fact->node, OP_WRITES) ? load_of_store(fact->node) : fact->node->op) == node->op &&
            same_operands(fact->node, node, node->input_count))
            return fact->value;
    return NULL;
}

void forget_memory(Builder *b)
{
    b->memory_version++;
    for (unsigned i = 0; i < MEMORY_CLASSES; i++)
        b->path->memory[i] = b->memory_version;
}

void merge_memory(Builder *b, Path *path, const Path *other)
{
    b->memory_version++;
    for (unsigned i = 0; i < MEMORY_CLASSES; i++)
        path->memory[i] = path->memory[i] == other->memory[i] ? path->memory[i] : b->memory_version;
}

void learn_effects(Builder *b, Node *node)
{
    if (!passes.on[PASS_FOLD] || node_has(node, OP_ENDS))
        return;
    if (node_has(node, OP_CHECKS_NULL) && node->input_count)
        learn_type(b, node->inputs[0], (Type){.non_null = true});
    if (node_family(node) == FAMILY_check_cast)
        learn_type(b, node->inputs[0], (Type){node_class(node)});
    bool stores = node_has(node, OP_WRITES) && node_memory_class(node) >= 0;
    if (stores)
        b->path->memory[node_memory_class(node)] = ++b->memory_version;
    else if (node_clobbers_memory(node))
        forget_memory(b);
    if (stores || is_repeatable(node))
        add_fact(b, subject_of(b, node),
                 (Fact){.kind = FACT_VALUE,
                        .version = version_read(b, node),
                        .node = node,
                        .value = stores ? node->inputs[node->input_count - 1] : node});
}
