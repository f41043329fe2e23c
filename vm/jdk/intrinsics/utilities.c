/* HashMap and Random. */
#include "vm/jdk/intrinsics/steps.h"

#define ATOMIC_LONG "java/util/concurrent/atomic/AtomicLong"
#define MAP_FIELD(name) KNOWN_OFFSET("java/util/HashMap", name)

LEAF(map_clear, map)
{
    Ref table = object_get_ref(map.ref, MAP_FIELD("table")), null = REF_NULL;
    int32_t *size = object_at(map.ref, MAP_FIELD("size"));
    if (table && *size > 0) {
        if (leaf_scan(step_fill_ref, STREAM(array_slot(table, 0)), FIXED(&null), array_length(table)) ==
            INTERRUPTED)
            return DECLINED;
        *size = 0;
    }
    OBJECT_FIELD(uint32_t, map.ref, MAP_FIELD("modCount"))++;
    return DONE;
}

/* The recurrence is the one that Random's specification prescribes. */
LEAF(random_next, random, bits)
{
    Ref holder = object_get_ref(random.ref, KNOWN_OFFSET("java/util/Random", "seed"));
    if (!holder || bits.i < 0 || bits.i > 48)
        return DECLINED;
    _Atomic uint64_t *seed = object_at(holder, KNOWN_OFFSET(ATOMIC_LONG, "value"));
    uint64_t old = atomic_load(seed), next = (old * 0x5deece66d + 0xb) % ((uint64_t)1 << 48);
    return atomic_compare_exchange_strong(seed, &old, next) ? int_result((int32_t)(next >> (48 - bits.i)))
                                                            : DECLINED;
}

static const Intrinsic hash_map[] = {{"clear", "()V", WRITING(map_clear)}, {0}};
static const Intrinsic random_class[] = {{"next", "(I)I", WRITING(random_next)}, {0}};

const IntrinsicClass utility_intrinsics[] = {
    {"java/util/HashMap", hash_map},
    {"java/util/Random", random_class, ATOMIC_LONG},
    {0},
};
