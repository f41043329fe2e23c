#include "vm/engine/call.h"

#include <pthread.h>
#include <stdlib.h>

#include "loader/resolve.h"
#include "runtime/exception.h"
#include "runtime/stack_walk.h"
#include "runtime/thread_control.h"
#include "vm/engine/decoder.h"

#define FIRST_TABLE_SIZE 8
/* The rest of the reserve is left for building a StackOverflowError. */
#define CRITICAL_RESERVE_SLOTS (JAVA_STACK_RESERVE_SLOTS / 4)
#define MAX_CRITICAL_DEPTH 100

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

static void remember_selection(Class *class, const Method *resolved, const Method *selected)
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

Method *call_prepare(Thread *t, Class *class, Method *resolved)
{
    if (!class_is_subtype(class, resolved->holder)) {
        throw_new(t, "java/lang/IncompatibleClassChangeError",
                  "Class %s does not implement the requested interface %s", class_external_name(class),
                  class_external_name(resolved->holder));
        return NULL;
    }
    bool overridable = !(resolved->access & ACC_PRIVATE) &&
                       (resolved->vtable_index != NO_VTABLE_INDEX || class_is_interface(resolved->holder));
    Method *selected = overridable ? select_method(t, class, call_declared(resolved)) : resolved;
    if (!selected || !decode_method(t, selected))
        return NULL;
    if (resolved->vtable_index == NO_VTABLE_INDEX)
        remember_selection(class, resolved, selected);
    return selected;
}

bool call_throw_foreign_receiver(Thread *t, const Class *receiver, const Class *interface)
{
    return throw_new(t, "java/lang/IllegalAccessError",
                     "Receiver class %s must be the current class or a subtype of interface %s",
                     class_external_name(receiver), class_external_name(interface));
}

static bool is_in_critical_section(const Thread *t)
{
    StackWalk walk = stack_walk_begin(t);
    for (unsigned depth = 0; depth < MAX_CRITICAL_DEPTH && stack_walk_next(&walk); depth++)
        if (walk.method->flags & METHOD_RESERVED_STACK)
            return true;
    return false;
}

bool call_borrows_reserve(Thread *t, const Value *destination)
{
    return !thread_stack_admits(t, destination) &&
           destination <= t->java_stack.limit + CRITICAL_RESERVE_SLOTS && !t->overflowing &&
           is_in_critical_section(t);
}

bool call_check_stack(Thread *t, const Value *destination)
{
    thread_poll(t);
    return thread_obey(t) && (thread_stack_admits(t, destination) || throw_stack_overflow(t));
}
