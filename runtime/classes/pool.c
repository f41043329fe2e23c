/* Reads constant-pool entries where they lie in the class file. */
#include "runtime/classes/pool.h"

#include <stdlib.h>

const Symbol *pool_symbol_in(const ConstantPool *pool, uint32_t index)
{
    /* Pairs with the store or the exchange below. */
    void *known = atomic_load_explicit(&pool->resolved[index], memory_order_acquire);
    if (known)
        return known;
    Span text = pool_text_in(pool, index);
    const Symbol *symbol =
        (pool->mortal ? symbol_hold_text : symbol_intern)((const char *)text.bytes, text.length);
    if (!pool->mortal)
        atomic_store_explicit(&pool->resolved[index], (void *)symbol, memory_order_release);
    else if (!atomic_compare_exchange_strong(&pool->resolved[index], &known, (void *)symbol))
        symbol_release(symbol);
    return symbol;
}

Span pool_whole_entry_in(const ConstantPool *pool, uint32_t index)
{
    const uint8_t *entry = pool_entry_in(pool, index);
    uint32_t length = 4;
    switch (pool_tag_in(pool, index)) {
    case POOL_UTF8:
        length = 2U + read_u16(entry);
        break;
    case POOL_CLASS:
    case POOL_STRING:
    case POOL_METHOD_TYPE:
        length = 2;
        break;
    case POOL_METHOD_HANDLE:
        length = 3;
        break;
    case POOL_LONG:
    case POOL_DOUBLE:
        length = 8;
        break;
    default:
        break;
    }
    return (Span){entry - 1, length + 1};
}

void pool_free(ConstantPool *pool)
{
    if (!pool)
        return;
    for (uint32_t index = 1; pool->mortal && index < pool->count; index++)
        if (pool_tag_in(pool, index) == POOL_UTF8)
            symbol_release(pool->resolved[index]);
    free(pool->bootstrap_methods);
    free(pool);
}

const Symbol *pool_symbol(const Class *class, uint32_t index)
{
    return pool_symbol_in(class->pool, index);
}

Span pool_text(const Class *class, uint32_t index)
{
    return pool_text_in(class->pool, index);
}

const Symbol *pool_class_name(const Class *class, uint32_t index)
{
    return pool_symbol(class, read_u16(pool_entry(class, index)));
}

Value pool_number(const Class *class, uint32_t index)
{
    return pool_number_of(pool_entry(class, index) - 1);
}

Value pool_number_of(const uint8_t *whole_entry)
{
    const uint8_t *entry = whole_entry + 1;
    PoolTag tag = *whole_entry;
    Value value = {0};
    if (tag == POOL_LONG || tag == POOL_DOUBLE)
        value.bits = (uint64_t)read_u32(entry) << 32 | read_u32(entry + 4);
    else
        value.i = (int32_t)read_u32(entry);
    return value;
}

static const uint8_t *name_and_type_of(const Class *class, uint32_t index)
{
    return pool_entry(class, read_u16(pool_entry(class, index) + 2));
}

PoolMember pool_member(const Class *class, uint32_t index)
{
    const uint8_t *name_and_type = name_and_type_of(class, index);
    return (PoolMember){
        .owner = read_u16(pool_entry(class, index)),
        .name = pool_symbol(class, read_u16(name_and_type)),
        .descriptor = pool_symbol(class, read_u16(name_and_type + 2)),
    };
}

Span pool_member_descriptor(const Class *class, uint32_t index)
{
    return pool_text(class, read_u16(name_and_type_of(class, index) + 2));
}

static const uint8_t **index_bootstrap_methods(const Class *class)
{
    const uint8_t *attribute = class_find_attribute(class, class->attributes, "BootstrapMethods").bytes;
    uint32_t count = read_u16(attribute);
    const uint8_t **entries = xcalloc(count, sizeof(*entries));
    const uint8_t *entry = attribute + 2;
    for (uint32_t i = 0; i < count; i++) {
        entries[i] = entry;
        entry += 4 + (size_t)read_u16(entry + 2) * 2;
    }
    return entries;
}

const uint8_t *pool_bootstrap_method(const Class *class, uint32_t bootstrap_index)
{
    /* Pairs with the exchange below. */
    const uint8_t **entries = atomic_load_explicit(&class->pool->bootstrap_methods, memory_order_acquire);
    if (!entries) {
        const uint8_t **fresh = index_bootstrap_methods(class);
        if (atomic_compare_exchange_strong(&class->pool->bootstrap_methods, &entries, fresh))
            entries = fresh;
        else
            free(fresh);
    }
    return entries[bootstrap_index];
}
