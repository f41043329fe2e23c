#include "loader/redefine/equivalence.h"

#include "runtime/classes/bytecode.h"
#include "runtime/classes/pool.h"

#define HANDLER_BYTES 8
/* A dynamic constant may be among its own arguments. Past this many entries, two count as different. */
#define MAX_ENTRIES_FOR_AN_OPERAND 1000

typedef struct {
    const Class *first, *second;
    uint32_t entries_left;
} Pools;

static bool same_entries(Pools *pools, uint32_t first, uint32_t second);

static bool same_entries_at(Pools *pools, const uint8_t *first, const uint8_t *second)
{
    return same_entries(pools, read_u16(first), read_u16(second));
}

static bool same_bootstrap_methods(Pools *pools, const uint8_t *first, const uint8_t *second)
{
    first = pool_bootstrap_method(pools->first, read_u16(first));
    second = pool_bootstrap_method(pools->second, read_u16(second));
    bool same = read_u16(first + 2) == read_u16(second + 2) && same_entries_at(pools, first, second);
    for (size_t i = 0; same && i < read_u16(first + 2); i++)
        same = same_entries_at(pools, first + 4 + 2 * i, second + 4 + 2 * i);
    return same;
}

static bool same_entries(Pools *pools, uint32_t first, uint32_t second)
{
    PoolTag tag = pool_tag(pools->first, first);
    if (tag != pool_tag(pools->second, second) || pools->entries_left == 0)
        return false;
    if (tag == POOL_INVALID)
        return true;
    pools->entries_left--;
    const uint8_t *a = pool_entry(pools->first, first), *b = pool_entry(pools->second, second);
    switch (tag) {
    case POOL_CLASS:
    case POOL_STRING:
    case POOL_METHOD_TYPE:
        return same_entries_at(pools, a, b);
    case POOL_FIELDREF ... POOL_NAME_AND_TYPE:
        return same_entries_at(pools, a, b) && same_entries_at(pools, a + 2, b + 2);
    case POOL_METHOD_HANDLE:
        return *a == *b && same_entries_at(pools, a + 1, b + 1);
    case POOL_DYNAMIC:
    case POOL_INVOKE_DYNAMIC:
        return same_entries_at(pools, a + 2, b + 2) && same_bootstrap_methods(pools, a, b);
    default: {
        Span whole = pool_whole_entry_in(pools->second->pool, second);
        return span_equals(pool_whole_entry_in(pools->first->pool, first), (const char *)whole.bytes,
                           whole.length);
    }
    }
}

/* Of the index that follows the opcode; 0 if it has none. */
static uint32_t index_bytes(uint8_t opcode)
{
    switch (opcode) {
    case BC_LDC:
        return 1;
    case BC_LDC_W:
    case BC_LDC2_W:
    case BC_GETSTATIC ... BC_NEW:
    case BC_ANEWARRAY:
    case BC_CHECKCAST:
    case BC_INSTANCEOF:
    case BC_MULTIANEWARRAY:
        return 2;
    default:
        return 0;
    }
}

static bool same_instructions(Pools pools, const uint8_t *first, const uint8_t *second, uint32_t length)
{
    uint32_t skipped = 1 + index_bytes(*first);
    if (*first != *second || memcmp(first + skipped, second + skipped, length - skipped) != 0)
        return false;
    return skipped == 1 || (*first == BC_LDC ? same_entries(&pools, first[1], second[1])
                                             : same_entries_at(&pools, first + 1, second + 1));
}

static bool same_handlers(Pools pools, const uint8_t *first, const uint8_t *second)
{
    size_t type_at = HANDLER_BYTES - 2;
    return memcmp(first, second, type_at) == 0 && same_entries_at(&pools, first + type_at, second + type_at);
}

bool methods_are_equivalent(const Method *first, const Method *second)
{
    if (!first->code_attribute || !second->code_attribute)
        return first->code_attribute == second->code_attribute;
    MethodBody a = method_body(first), b = method_body(second);
    Pools pools = {method_version(first), method_version(second), MAX_ENTRIES_FOR_AN_OPERAND};
    bool same = a.length == b.length && a.max_stack == b.max_stack && a.max_locals == b.max_locals &&
                a.handler_count == b.handler_count;
    for (uint32_t bci = 0, length; same && bci < a.length; bci += length) {
        length = bytecode_length(a.bytecode, bci, a.length);
        same = length && same_instructions(pools, a.bytecode + bci, b.bytecode + bci, length);
    }
    for (size_t i = 0; same && i < a.handler_count; i++)
        same = same_handlers(pools, a.handlers + i * HANDLER_BYTES, b.handlers + i * HANDLER_BYTES);
    return same;
}
