/* The methods that are one instruction. */
#include "vm/jdk/intrinsics/intrinsic.h"

static const Intrinsic object[] = {
    {"<init>", "()V", OP_register_finalizer},
    {"getClass", NULL, OP_get_class},
    {"hashCode", NULL, OP_identity_hash},
    {"clone", NULL, OP_clone},
    {0},
};

static const Intrinsic system_class[] = {
    {"arraycopy", NULL, OP_array_copy},
    {"identityHashCode", NULL, OP_identity_hash},
    {0},
};

static const Intrinsic class_class[] = {{"isInstance", NULL, OP_is_instance}, {0}};
static const Intrinsic reference[] = {{"reachabilityFence", NULL, OP_keep_alive, .essential = true}, {0}};

static const Intrinsic thread[] = {
    {"currentThread", NULL, OP_current_thread, .essential = true},
    {"onSpinWait", NULL, OP_spin_wait, .essential = true},
    {"currentCarrierThread", NULL, OP_carrier_thread, .essential = true},
    {"setCurrentThread", NULL, OP_set_current_thread, .ignores_receiver = true, .essential = true,
     .notice = NOTICE_SWITCH},
    {"scopedValueCache", NULL, OP_scoped_values, .essential = true},
    {"setScopedValueCache", NULL, OP_set_scoped_values, .essential = true},
    {"ensureMaterializedForStackWalk", NULL, OP_keep_alive, .essential = true},
    {0},
};

static const Intrinsic continuation[] = {
    {"pin", NULL, OP_pin_continuation, .essential = true},
    {"unpin", NULL, OP_unpin_continuation, .essential = true},
    {0},
};

/* These only report to agents. */
static const Intrinsic virtual_thread[] = {
    {"notifyJvmtiStart", NULL, OP_NONE, .essential = true, .notice = NOTICE_VIRTUAL_START},
    {"notifyJvmtiEnd", NULL, OP_NONE, .essential = true, .notice = NOTICE_VIRTUAL_END},
    {"notifyJvmtiMount", NULL, OP_NONE, .essential = true},
    {"notifyJvmtiUnmount", NULL, OP_NONE, .essential = true},
    {"notifyJvmtiHideFrames", NULL, OP_NONE, .essential = true},
    {"notifyJvmtiDisableSuspend", NULL, OP_NONE, .essential = true},
    {"postPinnedEvent", NULL, OP_NONE, .essential = true},
    {0},
};

static const Intrinsic string[] = {
    {"length", "()I", OP_string_length, .fields = {"value", "coder"}},
    {"charAt", "(I)C", OP_string_char_at, .fields = {"value", "coder"}},
    {0},
};

static const Intrinsic string_utf16[] = {
    {"getChar", "([BI)C", OP_utf16_get},
    {"putChar", "([BII)V", OP_utf16_put},
    {0},
};

static const Intrinsic float_class[] = {
    {"floatToRawIntBits", NULL, OP_move}, {"intBitsToFloat", NULL, OP_move}, {0}};
static const Intrinsic double_class[] = {
    {"doubleToRawLongBits", NULL, OP_move}, {"longBitsToDouble", NULL, OP_move}, {0}};

#define BIT_INTRINSICS(p)                                                                               \
    {"numberOfLeadingZeros", NULL, OP_##p##leading_zeros},                                              \
        {"numberOfTrailingZeros", NULL, OP_##p##trailing_zeros}, {"bitCount", NULL, OP_##p##bit_count}, \
        {"reverseBytes", NULL, OP_##p##reverse_bytes},                                                  \
    {                                                                                                   \
        "rotateLeft", NULL, OP_##p##rotate_left                                                         \
    }

static const Intrinsic integer[] = {BIT_INTRINSICS(i), {0}};
static const Intrinsic long_class[] = {BIT_INTRINSICS(l), {0}};

static const Intrinsic math[] = {
    {"min", "(II)I", OP_imin},
    {"min", "(JJ)J", OP_lmin},
    {"max", "(II)I", OP_imax},
    {"max", "(JJ)J", OP_lmax},
    {"abs", "(I)I", OP_iabs},
    {"abs", "(J)J", OP_labs},
    {"abs", "(F)F", OP_fabs},
    {"abs", "(D)D", OP_dabs},
    {"sqrt", NULL, OP_dsqrt},
    {"multiplyHigh", NULL, OP_lmultiply_high},
    {0},
};

/* Each serves only the overload whose first parameter is an Object. */
#define UNSAFE(name, parameters, result, op)                                             \
    {                                                                                    \
        name, "(Ljava/lang/Object;J" parameters ")" result, op, .ignores_receiver = true \
    }
#define UNSAFE_PLAIN(Name, type, width) \
    UNSAFE("get" Name, "", type, OP_unsafe_get_##width), UNSAFE("put" Name, type, "V", OP_unsafe_put_##width)
#define UNSAFE_UNALIGNED(Name, type, width) \
    UNSAFE_PLAIN(Name, type, width), UNSAFE_PLAIN(Name "Unaligned", type, width)
#define UNSAFE_VOLATILE(Name, type, get, width)   \
    UNSAFE("get" Name "Volatile", "", type, get), \
        UNSAFE("put" Name "Volatile", type, "V", OP_unsafe_put_volatile_##width)
#define UNSAFE_ATOMIC(Name, type, width, get)                                            \
    UNSAFE_VOLATILE(Name, type, get, width),                                             \
        UNSAFE("put" Name "Release", type, "V", OP_unsafe_put_release_##width),          \
        UNSAFE("put" Name "Opaque", type, "V", OP_unsafe_put_release_##width),           \
        UNSAFE("compareAndSet" Name, type type, "Z", OP_unsafe_compare_and_set_##width), \
        UNSAFE("compareAndExchange" Name, type type, type, OP_unsafe_compare_and_exchange_##width)
#define OBJECT "Ljava/lang/Object;"

static const Intrinsic unsafe[] = {
    UNSAFE_PLAIN("Byte", "B", i8),
    UNSAFE_UNALIGNED("Char", "C", u16),
    UNSAFE_UNALIGNED("Short", "S", i16),
    UNSAFE_UNALIGNED("Int", "I", i32),
    UNSAFE_UNALIGNED("Long", "J", i64),
    UNSAFE_PLAIN("Float", "F", i32),
    UNSAFE_PLAIN("Double", "D", i64),
    UNSAFE("getReference", "", OBJECT, OP_unsafe_get_ref),
    UNSAFE("putReference", OBJECT, "V", OP_unsafe_put_release_ref),
    UNSAFE_ATOMIC("Int", "I", i32, OP_unsafe_get_volatile_i32),
    UNSAFE_ATOMIC("Long", "J", i64, OP_unsafe_get_volatile_i64),
    UNSAFE_ATOMIC("Reference", OBJECT, ref, OP_unsafe_get_ref),
    UNSAFE("getAndAddInt", "I", "I", OP_unsafe_get_and_add_i32),
    UNSAFE("getAndAddLong", "J", "J", OP_unsafe_get_and_add_i64),
    UNSAFE("getBoolean", "", "Z", OP_unsafe_get_boolean),
    UNSAFE("putBoolean", "Z", "V", OP_unsafe_put_i8),
    UNSAFE_VOLATILE("Boolean", "Z", OP_unsafe_get_boolean, i8),
    UNSAFE_VOLATILE("Byte", "B", OP_unsafe_get_volatile_i8, i8),
    UNSAFE_VOLATILE("Char", "C", OP_unsafe_get_volatile_u16, u16),
    UNSAFE_VOLATILE("Short", "S", OP_unsafe_get_volatile_i16, i16),
    UNSAFE_VOLATILE("Float", "F", OP_unsafe_get_volatile_i32, i32),
    UNSAFE_VOLATILE("Double", "D", OP_unsafe_get_volatile_i64, i64),
    {"loadFence", NULL, OP_fence_acquire},
    {"storeFence", NULL, OP_fence_release},
    {"fullFence", NULL, OP_fence_seq_cst},
    {0},
};

const IntrinsicClass instruction_intrinsics[] = {
    {"java/lang/Object", object},
    {"java/lang/System", system_class},
    {"java/lang/Class", class_class},
    {"java/lang/Thread", thread},
    {"java/lang/VirtualThread", virtual_thread},
    {"jdk/internal/vm/Continuation", continuation},
    {"java/lang/ref/Reference", reference},
    {"java/lang/String", string},
    {"java/lang/StringUTF16", string_utf16},
    {"java/lang/Float", float_class},
    {"java/lang/Double", double_class},
    {"java/lang/Integer", integer},
    {"java/lang/Long", long_class},
    {"java/lang/Math", math},
    {"java/lang/StrictMath", math},
    {"jdk/internal/misc/Unsafe", unsafe},
    {0},
};
