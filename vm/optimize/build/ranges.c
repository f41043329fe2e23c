/* The ranges that ints lie in, from how they are made and from the branches that lead here. */
#include "vm/optimize/build/builder.h"
#include "vm/optimize/graph/flow.h"

/* How many instructions back a range is traced. */
#define MAX_DEPTH 3

static const Range any_int = {INT32_MIN, INT32_MAX};

static int64_t lesser(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static Range range_of_type(BasicType narrow)
{
    switch (narrow) {
    case TYPE_BOOLEAN: /* A boolean field or result is trusted to be 0 or 1. */
        return (Range){0, 1};
    case TYPE_BYTE:
        return (Range){INT8_MIN, INT8_MAX};
    case TYPE_CHAR:
        return (Range){0, UINT16_MAX};
    case TYPE_SHORT:
        return (Range){INT16_MIN, INT16_MAX};
    default:
        return any_int;
    }
}

static Range trace(const Builder *b, const Node *value, unsigned depth);

static Range range_of_arithmetic(Op op, Range left, Range right)
{
    Range range = any_int;
    int distance = right.min == right.max ? (int)(right.min & 31) : 0;
    if (op == OP_iadd)
        range = (Range){left.min + right.min, left.max + right.max};
    else if (op == OP_isub)
        range = (Range){left.min - right.max, left.max - right.min};
    else if (op == OP_iand && (left.min >= 0 || right.min >= 0))
        range =
            (Range){0, lesser(left.min >= 0 ? left.max : INT32_MAX, right.min >= 0 ? right.max : INT32_MAX)};
    else if (op == OP_iushr && distance && left.min < 0)
        range = (Range){0, UINT32_MAX >> distance};
    else if ((op == OP_ishr || op == OP_iushr) && distance)
        range = (Range){left.min >> distance, left.max >> distance};
    else if (op == OP_irem && right.min > 0)
        range = (Range){left.min >= 0 ? 0 : 1 - right.max, right.max - 1};
    else if (op == OP_imin)
        range = (Range){lesser(left.min, right.min), lesser(left.max, right.max)};
    else if (op == OP_imax)
        range = (Range){greater(left.min, right.min), greater(left.max, right.max)};
    /* What may overflow may be anything. */
    return range.min < INT32_MIN || range.max > INT32_MAX ? any_int : range;
}

/* Whether the loop goes on only while the phi is less than something, so that adding 1 cannot overflow. */
static bool is_bounded_above(const Node *phi)
{
    const Block *header = phi->block;
    const Node *test = header->last;
    if (node_family(test) != FAMILY_if_integers || node_resolve(test->inputs[0]) != phi)
        return false;
    return (test->op == OP_if_ige && !loop_contains(header, header->successors[0])) ||
           (test->op == OP_if_ilt && !loop_contains(header, header->successors[1]));
}

/* A counter that only goes up by 1 is never less than it began. Facts about the inputs of a loop's phi do not
 * count, since they may be of another round. */
static Range range_of_counter(const Node *phi)
{
    int64_t min = INT32_MAX;
    for (unsigned i = 0; i < phi->input_count; i++) {
        const Node *input = node_resolve(phi->inputs[i]);
        bool steps =
            input->op == OP_iadd && node_resolve(input->inputs[0]) == phi && node_is(input->inputs[1], 1);
        if (node_is_number(input))
            min = lesser(min, (int32_t)node_number(input));
        else if (!steps || !is_bounded_above(phi))
            return any_int;
    }
    return (Range){min, INT32_MAX};
}

static Range range_by_making(const Builder *b, const Node *value, unsigned depth)
{
    switch (value->op) {
    case OP_array_length:
    case OP_string_length:
        return (Range){0, INT32_MAX};
    case NODE_PHI:
        return b->is_refining && block_is_header(value->block) ? range_of_counter(value)
                                                               : range_of_type(value->type.narrow);
    case OP_iadd:
    case OP_isub:
    case OP_iand:
    case OP_ishr:
    case OP_iushr:
    case OP_irem:
    case OP_imin:
    case OP_imax:
        if (depth)
            return range_of_arithmetic(value->op, trace(b, value->inputs[0], depth - 1),
                                       trace(b, value->inputs[1], depth - 1));
        return any_int;
    default:
        return range_of_type(value->type.narrow);
    }
}

static Range trace(const Builder *b, const Node *value, unsigned depth)
{
    if (node_is_number(value))
        return (Range){(int32_t)node_number(value), (int32_t)node_number(value)};
    Range range = range_by_making(b, value, depth);
    Comparison known;
    for (const struct Fact *fact = NULL; depth && next_comparison(b, value, &fact, &known);) {
        Range other = trace(b, known.other, 0);
        bool excludes_equal = !(known.orders & IS_EQUAL);
        if (!(known.orders & IS_LESS))
            range.min = greater(range.min, other.min + excludes_equal);
        if (!(known.orders & IS_GREATER))
            range.max = lesser(range.max, other.max - excludes_equal);
    }
    /* Facts contradict each other only on a path that is never taken. */
    return range.min <= range.max ? range : any_int;
}

Range range_of(const Builder *b, const Node *value)
{
    return trace(b, value, MAX_DEPTH);
}

static unsigned possible_orders(const Builder *b, const Node *branch)
{
    const Node *first = branch->inputs[0], *second = branch->inputs[1];
    unsigned orders = first == second ? IS_EQUAL : IS_LESS | IS_EQUAL | IS_GREATER;
    Comparison known;
    for (const struct Fact *fact = NULL; next_comparison(b, first, &fact, &known);)
        if (known.other == second)
            orders &= known.orders;
    if (op_infos[branch->op].input_kinds[0] != KIND_I32)
        return orders;
    Range left = range_of(b, first), right = range_of(b, second);
    return orders & ((left.min < right.max ? IS_LESS : 0) | (left.max > right.min ? IS_GREATER : 0) |
                     (left.min <= right.max && right.min <= left.max ? IS_EQUAL : 0));
}

int decide_comparison(const Builder *b, const Node *branch)
{
    unsigned possible = possible_orders(b, branch), taken = orders_of_branch(branch->op);
    return !(possible & taken) ? 0 : !(possible & ~taken) ? 1 : -1;
}
