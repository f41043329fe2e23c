#include "vm/code/call_tables.h"

#include <pthread.h>
#include <stdlib.h>

#include "runtime/objects/exception.h"

#define FIRST_TABLE_SIZE 8

static pthread_mutex_t interface_table_lock = PTHREAD_MUTEX_INITIALIZER;

static void insert_locked(InterfaceTable *table, uint64_t entry)
{
    uint32_t i = interface_table_hash((uint32_t)entry);
    while (table->entries[i & table->mask])
        i++;
    atomic_store_explicit(&table->entries[i & table->mask], entry, memory_order_release);
    table->count++;
}

static InterfaceTable *grow_locked(InterfaceTable *old)
{
    uint32_t size = old ? 2 * (old->mask + 1) : FIRST_TABLE_SIZE;
    InterfaceTable *table = xcalloc(1, sizeof *table + size * sizeof table->entries[0]);
    table->mask = size - 1;
    table->replaced = old;
    for (uint32_t i = 0; old && i <= old->mask; i++)
        if (old->entries[i])
            insert_locked(table, old->entries[i]);
    return table;
}

static void remember_locked(Class *class, const Method *resolved, const Method *selected)
{
    InterfaceTable *table = class->interface_table;
    /* Kept sparse, since each collision is a mispredicted branch. */
    if (!table || table->count * 3 > table->mask)
        table = grow_locked(table);
    insert_locked(table, (uint64_t)method_area_offset(selected) << 32 | method_area_offset(resolved));
    atomic_store_explicit(&class->interface_table, table, memory_order_release);
}

void call_remember_selection(Class *class, const Method *resolved, const Method *selected)
{
    pthread_mutex_lock(&interface_table_lock);
    if (!interface_table_find(class, method_area_offset(resolved)))
        remember_locked(class, resolved, selected);
    pthread_mutex_unlock(&interface_table_lock);
}

/* No object's class is an interface, so an interface's own table is free to list these. */
typedef struct {
    Method method; /* First. */
    Method *declared;
} Inherited;

Method *call_inherited(Thread *t, Class *named, Method *declared)
{
    pthread_mutex_lock(&interface_table_lock);
    Inherited *inherited = (Inherited *)interface_table_find(named, method_area_offset(declared));
    if (!inherited && (inherited = method_area_allocate(sizeof *inherited))) {
        inherited->declared = declared;
        inherited->method = (Method){.vtable_index = NO_VTABLE_INDEX,
                                     .holder = named,
                                     .name = declared->name,
                                     .descriptor = declared->descriptor,
                                     .access = ACC_PUBLIC | ACC_ABSTRACT,
                                     .flags = METHOD_INHERITED,
                                     .argument_count = declared->argument_count,
                                     .return_type = declared->return_type};
        remember_locked(named, declared, &inherited->method);
    }
    pthread_mutex_unlock(&interface_table_lock);
    if (!inherited)
        throw_out_of_memory(t, "Metaspace");
    return (Method *)inherited;
}

Method *call_declared(const Method *resolved)
{
    return resolved->flags & METHOD_INHERITED ? ((const Inherited *)resolved)->declared : (Method *)resolved;
}

void call_free_table(Class *class)
{
    InterfaceTable *table = class->interface_table;
    for (uint32_t i = 0; table && class_is_interface(class) && i <= table->mask; i++)
        if (table->entries[i])
            method_area_free(method_area_at((uint32_t)(table->entries[i] >> 32)), sizeof(Inherited));
    for (InterfaceTable *replaced; table; table = replaced) {
        replaced = table->replaced;
        free(table);
    }
}
