/* Every table of builtins, and the search through them. */
#include <string.h>

#include "loader/registry/loaders.h"
#include "runtime/classes/bytecode.h"
#include "vm/jdk/invoke/call_site.h"
#include "vm/native/upcalls.h"

/* clang-format off */
#define BUILTIN_TABLES(X) \
    X(object_builtins) \
    X(system_builtins) \
    X(thread_builtins) \
    X(all_threads_builtins) \
    X(virtual_thread_builtins) \
    X(dump_snapshot_builtins) \
    X(downcall_builtins) \
    X(upcall_builtins) \
    X(string_builtins) \
    X(reference_builtins) \
    X(vm_builtins) \
    X(collector_bean_builtins) \
    X(perf_builtins) \
    X(scoped_memory_access_builtins) \
    X(unsafe_builtins) \
    X(class_builtins) \
    X(class_loader_builtins) \
    X(caller_builtins) \
    X(access_controller_builtins) \
    X(assertion_builtins) \
    X(module_builtins) \
    X(reflect_array_builtins) \
    X(member_builtins) \
    X(accessor_builtins) \
    X(class_nesting_builtins) \
    X(stack_trace_builtins) \
    X(stack_walker_builtins) \
    X(constant_pool_builtins) \
    X(record_component_builtins) \
    X(recording_reader_builtins) \
    X(method_handle_builtins)
/* clang-format on */

#define DECLARE(table) extern const BuiltinEntry table[];
BUILTIN_TABLES(DECLARE)

#define LIST(table) table,
static const BuiltinEntry *const tables[] = {BUILTIN_TABLES(LIST)};

static bool entry_matches(const BuiltinEntry *entry, const Method *method)
{
    return entry->name[0] == method->name->text[0] && strcmp(entry->name, method->name->text) == 0 &&
           strcmp(entry->class_name, method->holder->name->text) == 0 &&
           (!entry->descriptor || strcmp(entry->descriptor, method->descriptor->text) == 0);
}

Builtin builtin_find(const Method *method)
{
    Builtin generated = link_generated_builtin(method);
    if (generated || method->holder->loader != loader_boot())
        return generated;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const BuiltinEntry *entry = tables[i]; entry->name; entry++)
            if (entry_matches(entry, method))
                return entry->function;
    return NULL;
}
