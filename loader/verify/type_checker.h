/* What the parts of the type checker share. Each check returns false with the refusal recorded, or with the
 * exception of a class that failed to load. The class file has passed the format checks. */
#pragma once

#include "loader/verify/verification.h"
#include "runtime/base/hash_index.h"
#include "runtime/classes/bytecode.h"
#include "runtime/classes/pool.h"

/* A verification type: an element in the low 24 bits, and above it a number of array dimensions. Equal types
 * are equal numbers. A long or double takes two slots, of which the second holds VT_HALF. */
typedef uint32_t VerifyType;

enum {
    VT_TOP, /* Also "no type", for a method that returns nothing. */
    VT_HALF,
    VT_LONG,
    VT_DOUBLE,
    VT_INT,
    VT_FLOAT,
    VT_BOOLEAN, /* These four are only ever the elements of arrays. */
    VT_BYTE,
    VT_CHAR,
    VT_SHORT,
    VT_UNINITIALIZED_THIS,
    VT_UNINITIALIZED, /* Plus the offset of the `new`. */
    VT_NULL = VT_UNINITIALIZED + 0x10000,
    VT_OBJECT, /* The first class. Its distance from here is a class's position in `names`. */
    VT_THROWABLE,
    VT_STRING,
    VT_CLASS,
    VT_METHOD_HANDLE,
    VT_METHOD_TYPE,
    VT_DIMENSION = 1 << 24,
};

static inline bool vt_is_wide(VerifyType type)
{
    return type == VT_LONG || type == VT_DOUBLE;
}

static inline bool vt_is_category_1(VerifyType type)
{
    return type >= VT_INT;
}

/* Null and uninitialised objects included. */
static inline bool vt_is_reference(VerifyType type)
{
    return type >= VT_UNINITIALIZED_THIS;
}

static inline bool vt_is_uninitialized(VerifyType type)
{
    return type >= VT_UNINITIALIZED_THIS && type < VT_NULL;
}

static inline bool vt_is_array(VerifyType type)
{
    return type >= VT_DIMENSION;
}

static inline uint32_t vt_dimensions(VerifyType type)
{
    return type / VT_DIMENSION;
}

typedef struct {
    Span text;
    Class *class;       /* Null until it is needed. */
    bool is_superclass; /* Some superclass of the class being verified has this name. */
} ClassName;

typedef struct {
    uint32_t slot_count;
    VerifyType result;
    VerifyType slots[]; /* Of the parameters. */
} MethodTypes;

/* The locals of stack map frames are lists that run from the last local to the first and share their tails,
 * so they take no more room than the attribute that declares them. Entry 0 is the empty list. */
typedef struct {
    VerifyType type;
    uint32_t previous;
    uint32_t length;
    bool has_uninitialized_this;
} LocalList;

#define NO_LIST UINT32_MAX

typedef struct {
    uint32_t locals;             /* In `lists`. */
    uint32_t stack_start, depth; /* In `frame_stacks`. */
} StackMapFrame;

/* What is known of an offset in the code. */
typedef struct {
    uint16_t length;        /* Of the instruction that starts here, or 0. */
    uint16_t frame;         /* A position in `frames` plus one, or 0. */
    uint16_t first_handler; /* Likewise in `handlers`: the first whose range starts here. */
} CodePosition;

typedef struct {
    VerifyType caught;
    uint16_t end, target;
    uint16_t next_with_same_start; /* A position plus one, or 0. */
} CatchRange;

typedef struct {
    Thread *t;
    Class *class;
    const ConstantPool *pool;
    Refusal *refusal;
    VerifyType this_type, super_type;

    /* By pool index, 0 until worked out: the type of a Class entry or of a field descriptor, the position in
     * `signatures` of a method descriptor, and the Protection of a member. */
    uint32_t *pool_facts;
    VECTOR(ClassName) names;
    HashIndex name_index;
    bool too_many_names;
    VECTOR(uint32_t) signatures;

    /* The rest describes one method, and its storage serves the next. */
    const Method *method;
    MethodBody body;
    VerifyType return_type;
    VECTOR(CodePosition) positions;
    VECTOR(LocalList) lists;
    VECTOR(StackMapFrame) frames;
    VECTOR(VerifyType) frame_stacks;
    VECTOR(CatchRange) handlers;
    VECTOR(uint16_t) active_handlers; /* Those whose ranges have started, and may have ended. */
    VECTOR(VerifyType) expanded;      /* The list `expanded_list`, first local first. */
    uint32_t expanded_list;

    /* The state before the instruction at `bci`. */
    uint32_t bci;
    VECTOR(VerifyType) locals; /* All from `count` up to the capacity are VT_TOP. */
    VECTOR(VerifyType) stack;
    bool this_uninitialized;
    bool falls_through;    /* The instruction before can lead here. */
    bool handlers_stale;   /* The locals have changed since the active handlers were checked. */
    uint32_t matched_list; /* One that the locals are known to be assignable to, or NO_LIST. */
} TypeChecker;

/* Makes room for `wanted` items. What is added is zero. */
#define VECTOR_RESERVE(vector, wanted)                                                                   \
    do {                                                                                                 \
        if ((vector)->capacity < (wanted))                                                               \
            (vector)->items =                                                                            \
                verifier_grow((vector)->items, &(vector)->capacity, (wanted), sizeof(*(vector)->items)); \
    } while (0)

/* verify.c */

void *verifier_grow(void *items, uint32_t *capacity, uint32_t wanted, size_t item_bytes)
    __attribute__((returns_nonnull));

/* refusal.c */

/* A VerifyError at the current instruction. */
bool refuse(TypeChecker *v, const char *format, ...) PRINTF_LIKE(2) COLD;
/* The same for a value of the wrong type, which lies in `place` ("stack", "locals") at `index`. */
bool refuse_type(TypeChecker *v, const char *cause, const char *place, uint32_t index, VerifyType actual,
                 const char *wanted) COLD;
/* The same after is_assignable said no, which keeps the exception if a class failed to load. */
bool refuse_assignment(TypeChecker *v, const char *cause, const char *place, uint32_t index,
                       VerifyType actual, VerifyType wanted) COLD;
/* A ClassFormatError in the current method. */
bool refuse_format(TypeChecker *v, const char *format, ...) PRINTF_LIKE(2) COLD;

/* types.c */

void types_begin(TypeChecker *v);
VerifyType type_of_class_slow(TypeChecker *v, uint32_t index);
/* Each takes the index of a Utf8 entry. A signature moves when the next one is made. */
VerifyType type_of_field_descriptor(TypeChecker *v, uint32_t index);
const MethodTypes *signature_of(TypeChecker *v, uint32_t index);
/* Whether a class is one of the interfaces that the class being verified names. */
bool type_is_direct_interface(const TypeChecker *v, VerifyType type);
/* The class of a type that is no array. Can throw. */
MUST_USE Class *type_load(TypeChecker *v, VerifyType type);
MUST_USE bool is_assignable_slow(TypeChecker *v, VerifyType from, VerifyType to);

static inline ClassName *type_name(const TypeChecker *v, VerifyType type)
{
    return &v->names.items[type % VT_DIMENSION - VT_OBJECT];
}

/* `index` is that of a Class entry. */
static inline VerifyType type_of_class(TypeChecker *v, uint32_t index)
{
    return v->pool_facts[index] ? v->pool_facts[index] : type_of_class_slow(v, index);
}

/* False too if a class fails to load, with the exception pending. */
static inline MUST_USE bool is_assignable(TypeChecker *v, VerifyType from, VerifyType to)
{
    return likely(from == to) || to == VT_TOP || is_assignable_slow(v, from, to);
}

/* stack_map.c */

/* Sets the state on entry to the method, and reads its StackMapTable. */
MUST_USE bool stack_map_read(TypeChecker *v, const MethodTypes *signature, Span table);

/* flow.c */

/* Finds the instructions, and checks the exception table against them. */
MUST_USE bool flow_begin(TypeChecker *v);
/* Takes on a frame's types. */
void flow_adopt(TypeChecker *v, const StackMapFrame *frame);
/* What must hold before an instruction: its own frame, and those of the handlers around it. */
MUST_USE bool flow_enter_slow(TypeChecker *v);
MUST_USE bool flow_check_handlers(TypeChecker *v);
MUST_USE bool flow_check_jump(TypeChecker *v, int64_t target);

static inline void flow_locals_changed(TypeChecker *v)
{
    v->matched_list = NO_LIST;
    v->handlers_stale = v->active_handlers.count > 0;
}

/* instructions.c */

MUST_USE bool check_instructions(TypeChecker *v);

/* members.c */

MUST_USE bool check_field_access(TypeChecker *v, const uint8_t *instruction);
MUST_USE bool check_invocation(TypeChecker *v, const uint8_t *instruction);
