/* Binds native methods: to a builtin, else to what RegisterNatives gave, else to a symbol of libjava (for
 * boot classes) or of a library that the class's loader has loaded. */
#include "vm/native/binding.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "loader/registry/loaders.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/release.h"
#include "runtime/options/options.h"
#include "runtime/stacks/handle.h"
#include "vm/code/upcalls.h"
#include "vm/native/env.h"
#include "vm/native/prefixes.h"
#include "vm/native/socket_reads.h"
#include "vm/native/upcalls.h"

static void *libjava;

const char *binding_init(void)
{
    AUTO_FREE char *path = xasprintf("%s/lib/libjava.so", options.java_home);
    libjava = dlopen(path, RTLD_LAZY);
    return libjava ? NULL : xstrdup(dlerror());
}

static NativeBinding *binding_new(const Method *method)
{
    NativeBinding *binding = xcalloc(1, sizeof *binding + method->argument_count + 2);
    binding->builtin = builtin_find(method);
    const Method *wrapper = !binding->builtin && agents_are_present() ? prefixes_find_wrapper(method) : NULL;
    if (wrapper)
        binding->builtin = builtin_find(wrapper);
    if (binding->builtin)
        return binding;
    binding->types[binding->count++] = TYPE_REF; /* The JNIEnv. */
    binding->types[binding->count++] = TYPE_REF; /* The class or the receiver. */
    for (const char *p = method->descriptor->text + 1; *p != ')'; p = descriptor_skip(p))
        binding->types[binding->count++] = descriptor_type(p);
    binding->call = c_call_prepare(binding->types, binding->count, method->return_type);
    return binding;
}

NativeBinding *binding_of(Method *method)
{
    NativeBinding *binding = binding_if_made(method);
    if (binding)
        return binding;
    NativeBinding *made = binding_new(method);
    if (atomic_compare_exchange_strong(&method->native, &binding, made))
        return made;
    c_call_release(&made->call);
    free(made);
    return binding;
}

void binding_set_function(Method *method, void *function)
{
    atomic_store_explicit(&binding_of(method)->function, function, memory_order_release);
}

void binding_clear_function(Method *method)
{
    NativeBinding *binding = binding_if_made(method);
    if (binding)
        atomic_store_explicit(&binding->function, NULL, memory_order_relaxed);
}

/* Takes one UTF-16 unit from well-formed modified UTF-8. */
static unsigned take_unit(const char **text)
{
    unsigned unit = (uint8_t) * (*text)++;
    if (unit < 0x80)
        return unit;
    unsigned continuations = unit < 0xe0 ? 1 : 2;
    unit &= 0x3fU >> continuations;
    for (; continuations > 0; continuations--)
        unit = unit << 6 | ((uint8_t) * (*text)++ & 0x3fU);
    return unit;
}

static void append_mangled(Buffer *symbol, const char *text, const char *end)
{
    while (text < end) {
        unsigned unit = take_unit(&text);
        char letter = (char)unit;
        if ((unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z') || (unit >= '0' && unit <= '9'))
            buffer_append(symbol, &letter, 1);
        else if (unit == '/')
            buffer_append(symbol, "_", 1);
        else if (unit == '_')
            buffer_append(symbol, "_1", 2);
        else if (unit == ';')
            buffer_append(symbol, "_2", 2);
        else if (unit == '[')
            buffer_append(symbol, "_3", 2);
        else
            buffer_printf(symbol, "_0%04x", unit);
    }
}

/* The short JNI name, or the long one with the parameter types. The caller frees it. */
static char *jni_symbol_name(const Method *method, bool with_parameters)
{
    const Symbol *class_name = method->holder->name;
    Buffer symbol = {0};
    buffer_append(&symbol, "Java_", strlen("Java_"));
    append_mangled(&symbol, class_name->text, class_name->text + class_name->length);
    buffer_append(&symbol, "_", 1);
    append_mangled(&symbol, method->name->text, method->name->text + method->name->length);
    if (with_parameters) {
        buffer_append(&symbol, "__", 2);
        for (const char *p = method->descriptor->text + 1; *p != ')'; p = descriptor_skip(p))
            append_mangled(&symbol, p, descriptor_skip(p));
    }
    return symbol.bytes;
}

/* Each way of searching leaves `*function` null if it has no such symbol. */
typedef bool SymbolSearch(Thread *t, const Method *method, const char *symbol, void **function);

static bool search_libjava(JNI_UNUSED Thread *t, const Method *method, const char *symbol, void **function)
{
    if (method->holder->loader == loader_boot())
        *function = dlsym(libjava, symbol);
    return true;
}

static bool search_loaded_libraries(Thread *t, const Method *method, const char *symbol, void **function)
{
    HANDLE_SCOPE(t);
    if (!release_prepare_upcall(t, UPCALL_FIND_NATIVE))
        return false;
    Handle symbol_text = handle_new(t, string_from_utf8(t, symbol));
    Ref name = *symbol_text ? string_from_utf8(t, method->name->text) : REF_NULL;
    if (!name)
        return false;
    const Class *class = method->holder;
    Value arguments[] = {{.ref = loader_object(t, class->loader)},
                         {.ref = class->mirror},
                         {.ref = *symbol_text},
                         {.ref = name}};
    Value address;
    if (!release_upcall(t, UPCALL_FIND_NATIVE, arguments, &address))
        return false;
    *function = (void *)(uintptr_t)address.j;
    return true;
}

static bool search_agents(JNI_UNUSED Thread *t, JNI_UNUSED const Method *method, const char *symbol,
                          void **function)
{
    *function = agents_find_symbol(symbol);
    return true;
}

static bool search_all(Thread *t, const Method *method, void **function)
{
    static SymbolSearch *const searches[] = {search_libjava, search_loaded_libraries, search_agents};
    for (size_t i = 0; i < COUNT_OF(searches); i++) {
        for (int with_parameters = 0; with_parameters <= 1 && !*function; with_parameters++) {
            AUTO_FREE char *symbol = jni_symbol_name(method, with_parameters);
            if (!searches[i](t, method, symbol, function))
                return false;
        }
    }
    return true;
}

void *binding_find_function(Thread *t, Method *method)
{
    void *function = NULL;
    if (!search_all(t, method, &function))
        return NULL;
    const Method *wrapper = function ? NULL : prefixes_find_wrapper(method);
    if (wrapper && !search_all(t, wrapper, &function))
        return NULL;
    if (function) {
        function = socket_reads_wrap(method, function);
        binding_set_function(method, function);
        return function;
    }
    AUTO_FREE char *name = method_external_name(method);
    throw_new(t, "java/lang/UnsatisfiedLinkError", "'%s'", name);
    return NULL;
}

void binding_free(Method *method)
{
    if (method->native)
        c_call_release(&method->native->call);
    free(method->native);
}
