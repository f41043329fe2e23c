#include "vm/jdk/intrinsics/intrinsic.h"

#include <pthread.h>
#include <string.h>

#include "loader/load/stock.h"
#include "loader/registry/loaders.h"
#include "loader/registry/records.h"
#include "runtime/base/hash_index.h"
#include "runtime/stacks/thread.h"
#include "vm/code/passes.h"
#include "vm/run/hints.h"

#define EXPECTED_TABLES 128

static const IntrinsicClass *const lists[] = {
    aes_intrinsics,           accessor_intrinsics,       archive_intrinsics,
    array_intrinsics,         base64_intrinsics,         big_integer_intrinsics,
    builder_intrinsics,       chacha20_intrinsics,       checksum_intrinsics,
    curve_intrinsics,         decimal_intrinsics,        digest_intrinsics,
    edwards_intrinsics,       element_intrinsics,        gcm_intrinsics,
    ghash_intrinsics,         handle_intrinsics,         instruction_intrinsics,
    math_intrinsics,          modular_power_intrinsics,  native_intrinsics,
    parse_intrinsics,         poly1305_intrinsics,       sort_intrinsics,
    string_coding_intrinsics, string_compare_intrinsics, string_mapping_intrinsics,
    string_search_intrinsics, utf8_intrinsics,           utility_intrinsics,
};

typedef enum {
    HELPERS_UNKNOWN,
    HELPERS_STOCK,
    HELPERS_CHANGED,
} HelperState;

typedef struct {
    const Symbol *class_name;
    const IntrinsicClass *table;
    _Atomic HelperState helpers; /* Settled when one of the table's methods is first decoded. */
    const Class *_Atomic class;  /* Set before that. */
} IndexEntry;

/* A class has an entry for each of its tables. */
static VECTOR(IndexEntry) entries;
static HashIndex by_class_name;

static void build_index(void)
{
    hash_index_reserve(&by_class_name, EXPECTED_TABLES);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const IntrinsicClass *listed = lists[i]; listed->class_name; listed++) {
            const Symbol *name = symbol_from(listed->class_name);
            hash_index_add(&by_class_name, name->hash, entries.count);
            VECTOR_PUSH(&entries, (IndexEntry){name, listed});
        }
}

bool intrinsic_is_indispensable(const Intrinsic *intrinsic, const Method *method)
{
    return intrinsic->essential || (method->access & ACC_NATIVE && !op_has(intrinsic->op, OP_DECLINES));
}

static const Intrinsic *find_in_table(const Intrinsic *intrinsic, const Method *method)
{
    const char *name = method->name->text;
    for (; intrinsic->name; intrinsic++)
        if (intrinsic->name[0] == name[0] && strcmp(intrinsic->name, name) == 0 &&
            (!intrinsic->native_only || method->access & ACC_NATIVE) &&
            (!intrinsic->descriptor || strcmp(intrinsic->descriptor, method->descriptor->text) == 0))
            return passes.on[PASS_INTRINSICS] || intrinsic_is_indispensable(intrinsic, method) ? intrinsic
                                                                                               : NULL;
    return NULL;
}

static bool is_platform_class(const Class *class)
{
    return class->loader->kind == LOADER_PLATFORM;
}

static bool is_stock(IndexEntry *entry, const Class *holder)
{
    if (holder->flags & CLASS_VERSION || (!is_platform_class(holder) && !(holder->flags & CLASS_STOCK)))
        return false;
    HelperState unknown = HELPERS_UNKNOWN;
    if (entry->helpers == HELPERS_UNKNOWN) {
        Thread *t = thread_current();
        entry->class = holder;
        const char *helpers = entry->table->helpers;
        bool stock =
            is_platform_class(holder) ? stock_covers_platform(t, holder, helpers) : stock_covers(t, helpers);
        atomic_compare_exchange_strong(&entry->helpers, &unknown, stock ? HELPERS_STOCK : HELPERS_CHANGED);
    }
    return entry->helpers == HELPERS_STOCK;
}

/* A native method has no code that could have been changed. */
static bool needs_stock(const Intrinsic *intrinsic, const Method *method)
{
    return !intrinsic->essential && !(method->access & ACC_NATIVE);
}

static pthread_once_t once = PTHREAD_ONCE_INIT;

static bool withdraw_table(const IndexEntry *entry, bool (*decode_again)(Method *method))
{
    const Class *class = entry->class;
    if (class_newest(class) != class)
        return true;
    for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
        const Intrinsic *found = method->code ? find_in_table(entry->table->intrinsics, method) : NULL;
        if (found && needs_stock(found, method) && !decode_again(method))
            return false;
    }
    return true;
}

bool intrinsics_give_way(const Class *changed, bool (*decode_again)(Method *method))
{
    pthread_once(&once, build_index);
    VECTOR_EACH (entry, &entries) {
        if (!stock_rests_on(entry->table->helpers, changed) ||
            atomic_exchange(&entry->helpers, HELPERS_CHANGED) != HELPERS_STOCK)
            continue;
        if (!withdraw_table(entry, decode_again)) {
            entry->helpers = HELPERS_STOCK;
            return false;
        }
    }
    return true;
}

bool intrinsics_rest_on(const Class *holder, const Class *class)
{
    pthread_once(&once, build_index);
    VECTOR_EACH (entry, &entries)
        if (entry->class == holder && (class == holder || stock_rests_on(entry->table->helpers, class)))
            return true;
    return false;
}

static const Intrinsic *blackhole_for(const Method *method)
{
    static const Intrinsic of_int = {.op = OP_consume_i32}, of_long = {.op = OP_consume_i64},
                           of_float = {.op = OP_consume_f32}, of_double = {.op = OP_consume_f64},
                           of_reference = {.op = OP_consume_ref};
    switch (method->descriptor->text[1]) {
    case 'L':
    case '[':
        return &of_reference;
    case 'J':
        return &of_long;
    case 'F':
        return &of_float;
    case 'D':
        return &of_double;
    default:
        return &of_int;
    }
}

/* Sets `*entry` to the table that has it. */
static const Intrinsic *find_listed(const Method *method, IndexEntry **entry)
{
    if (method->holder->loader != loader_boot() && !is_platform_class(method->holder))
        return NULL;
    pthread_once(&once, build_index);
    const Symbol *name = method->holder->name;
    for (HashProbe probe = hash_index_probe(&by_class_name, name->hash); hash_probe_next(&probe);) {
        *entry = &entries.items[probe.position];
        const Intrinsic *found =
            (*entry)->class_name == name ? find_in_table((*entry)->table->intrinsics, method) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

const Intrinsic *intrinsic_find(const Method *method)
{
    if (hints_is_blackhole(method))
        return blackhole_for(method);
    IndexEntry *entry = NULL;
    const Intrinsic *found = find_listed(method, &entry);
    return found && (!needs_stock(found, method) || is_stock(entry, method_version(method))) ? found : NULL;
}

bool intrinsic_find_may_load(const Method *method)
{
    if (!is_platform_class(method->holder) && !stock_may_change())
        return false;
    IndexEntry *entry = NULL;
    const Intrinsic *found = find_listed(method, &entry);
    return found && needs_stock(found, method) && entry->helpers == HELPERS_UNKNOWN;
}
