/* What is known of each instruction of threaded code, derived from its definition in vm/code/ops.
 *
 * The order of the Ops means nothing: ask for a family, a width or a relative instead of computing one.
 *
 * An instruction is a 32-bit cell that names its handler, then its operands; its size is a multiple of 4. */
#pragma once

#include <assert.h>

#include "runtime/classes/value.h"
#include "vm/code/op_list.h"

#define MAX_FIXED_ARGUMENTS 6
#define MAX_IMMEDIATES 3
#define OP_NONE OP_nop
_Static_assert(OP_NONE == 0, "a table's empty entry names no instruction");

enum {
    OP_FOLDS = 1 << 0,   /* Its outcome follows from its inputs' bits. */
    OP_REPEATS = 1 << 1, /* The same inputs always give the same outcome. */
    OP_READS = 1 << 2,   /* Reads a field or element that may change. */
    OP_WRITES = 1 << 3,  /* Writes the field, or the array elements, that it names. */
    OP_ORDERS = 1 << 4,  /* No read may be reused across it. */
    OP_CHECKS_NULL =
        1 << 5,           /* Throws NullPointerException, before anything else, if its first input is null. */
    OP_THROWS = 1 << 6,   /* May throw for another reason. */
    OP_COLLECTS = 1 << 7, /* May collect and then go on. */
    OP_DECLINES = 1 << 8, /* An intrinsic that may do nothing and leave the work to its method's body. */
    OP_CALL = 1 << 9,     /* Pushes a frame, with all the effects above. */
    OP_ENDS = 1 << 10,    /* Never goes on to the next instruction. */
    OP_RETURNS = 1 << 11,
    OP_SWITCHES = 1 << 12, /* Its table holds targets. */
    OP_VARIADIC = 1 << 13, /* One of the forms _0 to _6 and _many, which are adjacent. */
    OP_OUTLINE = 1 << 14,  /* Its handler only calls its complete form. */
    OP_CALLS_C = 1 << 15,  /* Its handler calls a C function that neither throws nor collects. */
    OP_SELDOM = 1 << 16,   /* Not worth handlers that read an accumulator. */
    OP_EMPTY = 1 << 17,    /* A site with no instruction: it only keeps values alive. */
    OP_RAW = 1 << 18,      /* May touch memory outside the heap: see raw_access.h. */
    /* It only looks into its first input, and goes on only if that is not null. Its handler then holds the
     * object in a CPU register. */
    OP_HOLDS = 1 << 19,

    OP_MAY_THROW = OP_CHECKS_NULL | OP_THROWS | OP_CALL,
};

typedef enum {
    KIND_NONE,
    KIND_I32,
    KIND_I64,
    KIND_F32,
    KIND_F64,
    KIND_REF,
    KIND_ANY,
} Kind;

/* Of what an instruction loads or stores. Fields keep floats as integers of their size. */
typedef enum {
    WIDTH_I8,
    WIDTH_U16,
    WIDTH_I16,
    WIDTH_I32,
    WIDTH_I64,
    WIDTH_REF,
    WIDTH_F32,
    WIDTH_F64,
    WIDTH_COUNT,
} Width;

/* How a type test finds its class among those of the object. */
typedef enum {
    TEST_EXACT,     /* It is the object's own. */
    TEST_PRIMARY,   /* In the display of superclasses. */
    TEST_SECONDARY, /* In the list of the other supertypes. */
} TestKind;

/* The place that an instruction's operands name, if it touches only that. */
typedef enum {
    MEMORY_NONE,
    MEMORY_FIELD,
    MEMORY_STATIC,
    MEMORY_ELEMENT,
} MemoryKind;

/* An offset of 0 means that there is no such operand. */
typedef struct {
    char name[40];
    uint32_t flags;
    uint16_t handler; /* That runs it alone, with no shortcut. */
    /* The form that holds input `constant_input` in the code, as its last immediate, and the way back. */
    uint16_t constant_form, general_form;
    uint16_t negation;                   /* The branch that is taken when this one is not. */
    uint16_t swapped;                    /* Does the same with the two inputs exchanged. */
    uint16_t base;                       /* See op_base. */
    uint8_t family, width, test, memory; /* An OpFamily, a Width, a TestKind and a MemoryKind. */
    uint8_t size, constant_input, accumulator_inputs;
    int8_t arguments; /* Of a variadic form; -1 if they are in its table. */
    uint8_t out_offset, out_kind, label_offset, table_offset;
    uint8_t input_count, input_offsets[MAX_FIXED_ARGUMENTS], input_kinds[MAX_FIXED_ARGUMENTS];
    uint8_t ref_inputs; /* A bit for each. */
    uint8_t immediate_count, immediate_offsets[MAX_IMMEDIATES];
    uint8_t immediate_names[MAX_IMMEDIATES]; /* Each an ImmediateName. */
    int8_t immediate_sizes[MAX_IMMEDIATES];  /* Negative if signed. */
} OpInfo;

extern const OpInfo op_infos[OP_COUNT] __attribute__((visibility("hidden")));

static inline bool op_has(Op op, uint32_t flags)
{
    return op_infos[op].flags & flags;
}

static inline OpFamily op_family(Op op)
{
    return op_infos[op].family;
}

/* The instruction of a family that has that Width or TestKind. */
Op op_of_family(OpFamily family, unsigned width_or_test);

/* The _0 form of a variadic instruction; any other instruction itself. */
static inline Op op_base(Op op)
{
    return op_infos[op].base;
}

/* The generator keeps the forms of one definition together. */
static inline Op op_with_arguments(Op base, uint32_t count)
{
    assert(op_has(base, OP_VARIADIC) && op_base(base) == base);
    return base + (count > MAX_FIXED_ARGUMENTS ? MAX_FIXED_ARGUMENTS + 1 : count);
}

static inline bool op_has_immediate(Op op, ImmediateName name)
{
    const uint8_t *names = op_infos[op].immediate_names;
    return names[0] == name || names[1] == name || names[2] == name;
}

static inline unsigned op_immediate_index(Op op, ImmediateName name)
{
    _Static_assert(MAX_IMMEDIATES == 3, "each is compared");
    assert(op_has_immediate(op, name));
    const uint8_t *names = op_infos[op].immediate_names;
    return names[0] == name ? 0 : names[1] == name ? 1 : 2;
}

/* An immediate of an Instruction or a Node, by the name that the definition gives it. It can be assigned. */
#define IMMEDIATE(holder, name) ((holder)->immediates[op_immediate_index((holder)->op, IMMEDIATE_##name)])

/* Constants are held as 64 bits, with those of 32-bit types sign-extended. */
bool op_constant_fits(Op general_form, int64_t value);
/* Runs an OP_FOLDS instruction on constants. A branch gives 1 if it is taken. False if it would throw. */
bool op_fold(Op op, const int64_t *inputs, int64_t *result);

enum {
    IS_LESS = 1,
    IS_EQUAL = 2,
    IS_GREATER = 4,
};

/* The orders of its first input to its second in which a branch on integers is taken. */
unsigned orders_of_branch(Op op);

Width width_of(BasicType type);
Op op_for_field(bool is_static, bool is_volatile, bool is_store, Width width);

static inline bool op_is_type_test(Op op)
{
    OpFamily family = op_family(op);
    return family == FAMILY_check_cast || family == FAMILY_instance_of || family == FAMILY_if_instance ||
           family == FAMILY_if_not_instance;
}

struct Class;
/* The cheapest that finds every instance of the class. */
TestKind test_kind_for(const struct Class *class);

/* Tables follow the instructions. Each starts with its count. A switch's has the targets, relative to the
 * switch, and then the keys of a lookup; an argument list has Inputs. */
typedef struct {
    uint16_t slot;
    uint16_t is_ref;
} Input;

static inline uint32_t table_count(const uint8_t *table)
{
    return *(const uint32_t *)table;
}

static inline const int32_t *table_targets(const uint8_t *table)
{
    return (const int32_t *)table + 1;
}

static inline const int32_t *table_keys(const uint8_t *table)
{
    return table_targets(table) + table_count(table);
}

static inline const Input *table_inputs(const uint8_t *table)
{
    return (const Input *)(table + sizeof(uint32_t));
}

/* The index of `key` among a table's sorted keys, of which there is at least one, or -1. */
static inline int32_t table_find_key(const uint8_t *table, int32_t key)
{
    const int32_t *low = table_keys(table);
    for (uint32_t count = table_count(table); count > 1; count -= count / 2)
        low += low[count / 2] <= key ? count / 2 : 0;
    return *low == key ? (int32_t)(low - table_keys(table)) : -1;
}
