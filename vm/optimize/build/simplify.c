/* Rewrites each node, as it is built, with what is known of its inputs. */
#include "runtime/objects/mirror.h"
#include "vm/code/passes.h"
#include "vm/optimize/build/builder.h"

/* Whether an object of that type passes the test: 1, 0, or -1 if it depends. */
static int passes_test(Type type, const Node *test)
{
    const Class *wanted = node_class(test);
    if (!type.class)
        return -1;
    /* A guard asks for one class, even if it has subclasses. */
    if (op_infos[test->op].test == TEST_EXACT)
        return type.exact ? type.class == wanted : class_is_subtype(wanted, type.class) ? -1 : 0;
    return class_is_subtype(type.class, wanted) ? 1 : type.exact ? 0 : -1;
}

bool cast_must_fail(Builder *b, const Node *node)
{
    if (node_family(node) != FAMILY_check_cast)
        return false;
    Type type = type_of(b, node->inputs[0]);
    return type.non_null && type.exact && !passes_test(type, node);
}

static bool fold_numbers(const Node *node, int64_t *result)
{
    int64_t inputs[MAX_FIXED_ARGUMENTS];
    for (unsigned i = 0; i < node->input_count; i++) {
        if (!node_is_number(node->inputs[i]))
            return false;
        inputs[i] = node_number(node->inputs[i]);
    }
    return op_fold(node->op, inputs, result);
}

static void put_constant_last(Node *node)
{
    if (op_infos[node->op].swapped && node_is_constant(node->inputs[0]) && !node_is_number(node->inputs[1])) {
        Node *first = node->inputs[0];
        node->inputs[0] = node->inputs[1];
        node->inputs[1] = first;
        node->op = op_infos[node->op].swapped;
    }
}

static void become_type_test(Node *node, Op op, Node *object, const Class *class)
{
    node->op = op;
    node->inputs[0] = object;
    node->input_count = 1;
    IMMEDIATE(node, depth) = class->display_index;
    IMMEDIATE(node, id) = class_id(class);
}

static void absorb_type_test(Node *branch)
{
    Node *left = branch->inputs[0], *right = branch->inputs[branch->input_count - 1];
    if ((branch->op == OP_if_ieq || branch->op == OP_if_ine) && node_is(right, 0) &&
        node_family(left) == FAMILY_instance_of) {
        Op test = op_of_family(branch->op == OP_if_ine ? FAMILY_if_instance : FAMILY_if_not_instance,
                               op_infos[left->op].test);
        become_type_test(branch, test, left->inputs[0], node_class(left));
    } else if ((branch->op == OP_if_aeq || branch->op == OP_if_ane) && left->op == OP_get_class &&
               right->op == OP_constant_class) {
        become_type_test(branch, branch->op == OP_if_aeq ? OP_if_instance_exact : OP_if_not_instance_exact,
                         left->inputs[0], mirror_class(*right->object));
    }
}

static int decide_type_branch(Builder *b, Node *branch)
{
    bool positive = node_family(branch) == FAMILY_if_instance;
    Type type = type_of(b, branch->inputs[0]);
    int outcome = node_is(branch->inputs[0], 0) ? 0 : passes_test(type, branch);
    return outcome == 0 || (outcome == 1 && type.non_null) ? outcome == positive : -1;
}

static int decide_identity(Builder *b, Node *left, Node *right)
{
    if (left == right)
        return 1;
    bool both_constant = node_is_constant(left) && node_is_constant(right);
    return both_constant || (node_is(right, 0) && type_of(b, left).non_null) ? 0 : -1;
}

int simplify_branch(Builder *b, Node *branch)
{
    if (!passes.on[PASS_FOLD])
        return -1;
    int64_t taken;
    if (node_has(branch, OP_FOLDS) && fold_numbers(branch, &taken))
        return (int)taken;
    put_constant_last(branch);
    absorb_type_test(branch);
    int outcome = -1;
    if (op_is_type_test(branch->op)) {
        outcome = decide_type_branch(b, branch);
    } else if (branch->op == OP_if_aeq || branch->op == OP_if_ane) {
        outcome = decide_identity(b, branch->inputs[0], branch->inputs[1]);
        outcome = outcome < 0 ? -1 : outcome == (branch->op == OP_if_aeq);
    } else if (node_family(branch) == FAMILY_if_integers && passes.on[PASS_RANGES]) {
        outcome = decide_comparison(b, branch);
    }
    return outcome >= 0 ? outcome : recall_branch(b, branch);
}

/* A number that follows from the node's constant inputs. */
static Node *derived_constant(Builder *b, const Node *node, int64_t value)
{
    for (unsigned i = 0; i < node->input_count; i++)
        if (node->inputs[i]->is_private)
            return node_private_constant(b->graph, value);
    return node_constant(b->graph, value);
}

/* For an instruction whose second input is a number. */
static Node *simplify_with_number(Builder *b, Node *node, int64_t number)
{
    Node *left = node->inputs[0];
    switch (node->op) {
    case OP_isub:
    case OP_lsub:
        node->inputs[1] = derived_constant(
            b, node, node->op == OP_isub ? (int32_t)(0 - (uint32_t)number) : (int64_t)(0 - (uint64_t)number));
        node->op = node->op == OP_isub ? OP_iadd : OP_ladd;
        return number == 0 ? left : NULL;
    case OP_iadd:
    case OP_ladd:
    case OP_ior:
    case OP_lor:
    case OP_ixor:
    case OP_lxor:
    case OP_ishl:
    case OP_lshl:
    case OP_ishr:
    case OP_lshr:
    case OP_iushr:
    case OP_lushr:
        return number == 0 ? left : NULL;
    case OP_imul:
    case OP_lmul:
        return number == 1 ? left : NULL;
    case OP_iand:
        node->type.narrow = number == 1 ? TYPE_BOOLEAN : number == (uint16_t)number ? TYPE_CHAR : 0;
        return number == -1 || (number & 1 && left->type.narrow == TYPE_BOOLEAN) ||
                       (number == UINT16_MAX && left->type.narrow == TYPE_CHAR)
                   ? left
                   : NULL;
    case OP_idiv:
    case OP_irem:
        node->cannot_throw |= number != 0;
        if (number > 0 && !(number & (number - 1)) && passes.on[PASS_RANGES] && range_of(b, left).min >= 0) {
            node->inputs[1] =
                derived_constant(b, node, node->op == OP_idiv ? __builtin_ctzll(number) : number - 1);
            node->op = node->op == OP_idiv ? OP_ishr : OP_iand;
        }
        return NULL;
    case OP_ldiv:
    case OP_lrem:
        node->cannot_throw |= number != 0;
        return NULL;
    default:
        return NULL;
    }
}

static Node *simplify_arithmetic(Builder *b, Node *node)
{
    int64_t result;
    if (fold_numbers(node, &result))
        return derived_constant(b, node, result);
    put_constant_last(node);
    Node *input = node->inputs[0];
    if (node->input_count == 2)
        return node_is_number(node->inputs[1]) ? simplify_with_number(b, node, node_number(node->inputs[1]))
                                               : NULL;
    if (node->op == OP_l2i && input->op == OP_i2l)
        return input->inputs[0];
    static const BasicType narrow_types[] = {TYPE_BYTE, TYPE_CHAR, TYPE_SHORT};
    for (size_t i = 0; i < COUNT_OF(narrow_types); i++)
        if (node->op == op_narrowing(width_of(narrow_types[i]))) {
            node->type.narrow = narrow_types[i];
            return node_fits_width(input, width_of(narrow_types[i])) ? input : NULL;
        }
    return NULL;
}

/* Both return the node's own first input where it has no result and can be left out. */
static Node *simplify_type_test(Builder *b, Node *node)
{
    Node *object = node->inputs[0];
    Type type = type_of(b, object);
    int outcome = passes_test(type, node);
    if (node_family(node) == FAMILY_check_cast)
        return outcome == 1 || node_is(object, 0) ? object : NULL;
    node->type.narrow = TYPE_BOOLEAN;
    if (outcome == 0 || node_is(object, 0))
        return node_constant(b->graph, 0);
    return outcome == 1 && type.non_null ? node_constant(b->graph, 1) : NULL;
}

static Node *simplify_object(Builder *b, Node *node)
{
    Node *object = node->inputs[0];
    Type type = type_of(b, object);
    switch (node->op) {
    case OP_null_check:
        return type.non_null ? object : NULL;
    case OP_register_finalizer:
        return type.exact && !(type.class->flags & CLASS_HAS_FINALIZER) ? object : NULL;
    case OP_get_class:
        node->type =
            (Type){object_class(b->graph->root->method->holder->mirror), .exact = true, .non_null = true};
        if (!type.exact)
            return NULL;
        if (!type.non_null && b->is_refining)
            return NULL;
        if (!type.non_null)
            simplify(b, builder_node(b, OP_null_check, &object, 1));
        return node_constant_ref(b->graph, type.class->mirror, NULL);
    case OP_is_instance:
        node->type.narrow = TYPE_BOOLEAN;
        if (!object->object || object->type.class != object_class(b->graph->root->method->holder->mirror))
            return NULL;
        Class *class = mirror_class(*object->object);
        become_type_test(node, op_of_family(FAMILY_instance_of, test_kind_for(class)), node->inputs[1],
                         class);
        return simplify_type_test(b, node);
    case OP_array_length:
        if (object->object && class_is_array(type.class))
            return node_private_constant(b->graph, array_length(*object->object));
        return object->op == OP_new_array ? object->inputs[0] : NULL;
    case OP_aaload:
        if (type.class && type.class->component && !class_is_interface(type.class->component) &&
            !class_is_array(type.class->component))
            node->type = (Type){type.class->component, .exact = type.class->component->access & ACC_FINAL};
        return NULL;
    case OP_clone:
        node->type = (Type){type.class, type.exact, true};
        return NULL;
    default:
        return NULL;
    }
}

static void set_result_type(Node *node)
{
    switch (node->op) {
    case OP_new:
    case OP_new_multi_array_0:
    case OP_new_array:
        node->type = (Type){node_class(node), true, true};
        break;
    case OP_current_thread:
    case OP_carrier_thread:
        node->type.non_null = true;
        break;
    case OP_baload:
        node->type.narrow = TYPE_BYTE;
        break;
    case OP_saload:
        node->type.narrow = TYPE_SHORT;
        break;
    case OP_caload:
    case OP_string_char_at:
    case OP_utf16_get:
        node->type.narrow = TYPE_CHAR;
        break;
    default:
        break;
    }
}

static bool is_load(Op op)
{
    return op_has(op, OP_READS) && op_infos[op].memory != MEMORY_NONE;
}

static Node *simplify_by_kind(Builder *b, Node *node)
{
    if (node_has(node, OP_FOLDS))
        return simplify_arithmetic(b, node);
    if (op_is_type_test(node->op))
        return simplify_type_test(b, node);
    bool may_be_constant = is_load(node->op) && !b->is_refining;
    Node *value = may_be_constant ? fold_load(b, node) : NULL;
    if (may_be_constant && !plan_allows(b->graph->plan, value, "a field that was constant is not"))
        value = NULL;
    if (value || !node->input_count || op_infos[node->op].input_kinds[0] != KIND_REF)
        return value;
    if (node_has(node, OP_RAW) || (node_has(node, OP_CHECKS_NULL) && !node_has(node, OP_THROWS)))
        node->cannot_throw |= type_of(b, node->inputs[0]).non_null;
    return simplify_object(b, node);
}

Node *simplify_in_place(Builder *b, Node *node)
{
    return simplify_by_kind(b, node) ?: recall_value(b, node);
}

Node *simplify(Builder *b, Node *node)
{
    set_result_type(node);
    Node *value = passes.on[PASS_FOLD] ? simplify_in_place(b, node) : NULL;
    return value ?: builder_append(b, node);
}
