/* jdk.internal.misc.Unsafe: single reads, writes and atomic updates. The arguments of each are the Unsafe
 * itself, the base object or null, the offset, and then the values. */
#include <string.h>

#include "vm/boot/builtins.h"
#include "vm/native/location.h"

#define UNSAFE "jdk/internal/misc/Unsafe"

/* X(Name, how it is stored, member of Value). Floats travel as their bits. */
#define PRIMITIVES(X)    \
    X(Byte, int8_t, i)   \
    X(Char, uint16_t, i) \
    X(Short, int16_t, i) \
    X(Int, int32_t, i)   \
    X(Long, int64_t, j)

static void *address_in(const Value *args)
{
    return location_address(args[1].ref, args[2].bits);
}

/* Plain accesses may be unaligned. A volatile write ends with a full fence, as that of a reference does. */
#define DEFINE_ACCESSORS(Name, Type, member)                                                \
    BUILTIN(get_##Name)                                                                     \
    {                                                                                       \
        Type value;                                                                         \
        memcpy(&value, address_in(args), sizeof value);                                     \
        result->member = value;                                                             \
        return true;                                                                        \
    }                                                                                       \
    BUILTIN(put_##Name)                                                                     \
    {                                                                                       \
        Type value = (Type)args[3].member;                                                  \
        memcpy(address_in(args), &value, sizeof value);                                     \
        return true;                                                                        \
    }                                                                                       \
    BUILTIN(get_volatile_##Name)                                                            \
    {                                                                                       \
        result->member = __atomic_load_n((Type *)address_in(args), __ATOMIC_SEQ_CST);       \
        return true;                                                                        \
    }                                                                                       \
    BUILTIN(put_volatile_##Name)                                                            \
    {                                                                                       \
        __atomic_store_n((Type *)address_in(args), (Type)args[3].member, __ATOMIC_RELEASE); \
        atomic_thread_fence(memory_order_seq_cst);                                          \
        return true;                                                                        \
    }

PRIMITIVES(DEFINE_ACCESSORS)

/* Any byte but zero reads as true. */
BUILTIN(get_boolean)
{
    result->i = __atomic_load_n((uint8_t *)address_in(args), __ATOMIC_SEQ_CST) != 0;
    return true;
}

BUILTIN(get_reference)
{
    result->ref = location_load_ref(t, args[1].ref, args[2].bits);
    return true;
}

BUILTIN(put_reference)
{
    gc_store(&t->mutator, address_in(args), args[3].ref);
    return true;
}

BUILTIN(put_volatile_reference)
{
    gc_store(&t->mutator, address_in(args), args[3].ref);
    atomic_thread_fence(memory_order_seq_cst);
    return true;
}

static int32_t exchange_int(__attribute__((unused)) Thread *t, void *address, int32_t expected, int32_t value)
{
    atomic_compare_exchange_strong((_Atomic int32_t *)address, &expected, value);
    return expected;
}

static int64_t exchange_long(__attribute__((unused)) Thread *t, void *address, int64_t expected,
                             int64_t value)
{
    atomic_compare_exchange_strong((_Atomic int64_t *)address, &expected, value);
    return expected;
}

static Ref exchange_reference(Thread *t, void *address, Ref expected, Ref value)
{
    return gc_compare_exchange(&t->mutator, address, expected, value);
}

#define DEFINE_ATOMICS(name, member)                                                                        \
    BUILTIN(compare_and_exchange_##name)                                                                    \
    {                                                                                                       \
        result->member = exchange_##name(t, address_in(args), args[3].member, args[4].member);              \
        return true;                                                                                        \
    }                                                                                                       \
    BUILTIN(compare_and_set_##name)                                                                         \
    {                                                                                                       \
        result->i = exchange_##name(t, address_in(args), args[3].member, args[4].member) == args[3].member; \
        return true;                                                                                        \
    }

DEFINE_ATOMICS(int, i)
DEFINE_ATOMICS(long, j)
DEFINE_ATOMICS(reference, ref)

BUILTIN(load_fence)
{
    atomic_thread_fence(memory_order_acquire);
    return true;
}

BUILTIN(store_fence)
{
    atomic_thread_fence(memory_order_release);
    return true;
}

BUILTIN(full_fence)
{
    atomic_thread_fence(memory_order_seq_cst);
    return true;
}

/* clang-format off */
#define ACCESSOR_ENTRIES(Name, StoredAs)                                \
    {UNSAFE, "get" #Name, NULL, get_##StoredAs},                        \
    {UNSAFE, "put" #Name, NULL, put_##StoredAs},                        \
    {UNSAFE, "get" #Name "Volatile", NULL, get_volatile_##StoredAs},    \
    {UNSAFE, "put" #Name "Volatile", NULL, put_volatile_##StoredAs}
/* clang-format on */

const BuiltinEntry unsafe_access_builtins[] = {
    ACCESSOR_ENTRIES(Byte, Byte),
    ACCESSOR_ENTRIES(Char, Char),
    ACCESSOR_ENTRIES(Short, Short),
    ACCESSOR_ENTRIES(Int, Int),
    ACCESSOR_ENTRIES(Long, Long),
    ACCESSOR_ENTRIES(Float, Int),
    ACCESSOR_ENTRIES(Double, Long),
    {UNSAFE, "getBoolean", NULL, get_boolean},
    {UNSAFE, "putBoolean", NULL, put_Byte},
    {UNSAFE, "getBooleanVolatile", NULL, get_boolean},
    {UNSAFE, "putBooleanVolatile", NULL, put_volatile_Byte},
    {UNSAFE, "getReference", NULL, get_reference},
    {UNSAFE, "putReference", NULL, put_reference},
    {UNSAFE, "getReferenceVolatile", NULL, get_reference},
    {UNSAFE, "putReferenceVolatile", NULL, put_volatile_reference},
    {UNSAFE, "compareAndSetInt", NULL, compare_and_set_int},
    {UNSAFE, "compareAndSetLong", NULL, compare_and_set_long},
    {UNSAFE, "compareAndSetReference", NULL, compare_and_set_reference},
    {UNSAFE, "compareAndExchangeInt", NULL, compare_and_exchange_int},
    {UNSAFE, "compareAndExchangeLong", NULL, compare_and_exchange_long},
    {UNSAFE, "compareAndExchangeReference", NULL, compare_and_exchange_reference},
    {UNSAFE, "loadFence", NULL, load_fence},
    {UNSAFE, "storeFence", NULL, store_fence},
    {UNSAFE, "fullFence", NULL, full_fence},
    {0},
};
