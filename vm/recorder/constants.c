/* A record's address may be used again once its class is unloaded, so keys mix in its names. */
#include "vm/recorder/constants.h"

#include <stdlib.h>
#include <string.h>

#include "loader/registry/loaders.h"
#include "loader/registry/module_graph.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/object.h"
#include "runtime/options/tool_options.h"
#include "runtime/stacks/thread_record.h"
#include "runtime/threads/thread_index.h"
#include "vm/inspect/sampler.h"
#include "vm/recorder/chunk.h"

#define VALUES_OF_A_FRAME 4

/* HotSpot's keys. It has 1 for compiled code. */
typedef enum {
    FRAME_INTERPRETED = 0,
    FRAME_INLINED = 2,
    FRAME_NATIVE = 3,
} FrameType;

static char *text_in_field(Ref object, uint32_t offset)
{
    Ref string = object_get_ref(object, offset);
    return string ? string_to_utf8(string) : NULL;
}

int64_t constant_of_thread(const Thread *thread)
{
    Ref object = thread->virtual_thread ?: thread->object;
    bool is_virtual = object != thread->object;
    int64_t id = thread_id_of(object);
    /* A thread that is attaching has no id yet. */
    if (id && chunk_lacks(JFR_THREAD, id)) {
        AUTO_FREE char *name = text_in_field(object, KNOWN_OFFSET("java/lang/Thread", "name"));
        chunk_add_constant(JFR_THREAD, id,
                           JFR_VALUES({.text = is_virtual ? NULL : name},
                                      {is_virtual ? 0 : thread->life->kernel_id}, {.text = name}, {id}, {0},
                                      {is_virtual}));
    }
    return id;
}

static int64_t constant_of_loader(const Loader *loader)
{
    Ref object = loader_object(thread_current(), loader);
    const Class *type = object ? object_class(object) : NULL;
    AUTO_FREE char *name =
        object ? text_in_field(object, KNOWN_OFFSET("java/lang/ClassLoader", "name")) : xstrdup("bootstrap");
    int64_t name_key = chunk_text(JFR_SYMBOL, name), type_key = constant_of_class(type);
    int64_t key =
        chunk_mix_key((uint64_t)chunk_mix_key((uintptr_t)loader, (uint64_t)name_key), (uint64_t)type_key);
    if (chunk_lacks(JFR_LOADER, key))
        chunk_add_constant(JFR_LOADER, key, JFR_VALUES({type_key}, {name_key}));
    return key;
}

static int64_t constant_of_module(const Class *class, int64_t loader)
{
    int64_t name = chunk_text(JFR_SYMBOL, module_name_of(class)),
            key = chunk_mix_key((uint64_t)loader, (uint64_t)name);
    if (chunk_lacks(JFR_MODULE, key)) {
        int64_t version = chunk_text(JFR_SYMBOL, module_version_of(class));
        chunk_add_constant(JFR_MODULE, key, JFR_VALUES({name}, {version}, {0}, {loader}));
    }
    return key;
}

static int64_t constant_of_package(const Class *class, int64_t loader)
{
    const char *class_name = class_element(class)->name->text, *end = strrchr(class_name, '/');
    if (!end)
        return 0;
    AUTO_FREE char *text = xasprintf("%.*s", (int)(end - class_name), class_name);
    int64_t name = chunk_text(JFR_SYMBOL, text), key = chunk_mix_key((uint64_t)loader, (uint64_t)name);
    if (chunk_lacks(JFR_PACKAGE, key)) {
        int64_t module = constant_of_module(class, loader);
        chunk_add_constant(JFR_PACKAGE, key,
                           JFR_VALUES({name}, {module}, {package_is_exported_to_all(class->package)}));
    }
    return key;
}

int64_t constant_of_class(const Class *class)
{
    if (!class)
        return 0;
    int64_t key = chunk_mix_key(class_id(class), class->name->hash);
    if (chunk_lacks(JFR_CLASS, key)) {
        int64_t loader = constant_of_loader(class->loader), package = constant_of_package(class, loader);
        int64_t name = chunk_text(JFR_SYMBOL, class->name->text);
        chunk_add_constant(JFR_CLASS, key,
                           JFR_VALUES({loader}, {name}, {package}, {class->access & ~ACC_SUPER},
                                      {(class->flags & CLASS_HIDDEN) != 0}));
    }
    return key;
}

static int64_t key_of_method(const Method *method)
{
    return chunk_mix_key((uint64_t)method->holder->name->hash << 32 | method_area_offset(method),
                         (uint64_t)method->name->hash << 32 | method->descriptor->hash);
}

static int64_t constant_of_method(const Method *method)
{
    int64_t key = key_of_method(method);
    if (chunk_lacks(JFR_METHOD, key)) {
        int64_t class = constant_of_class(method->holder), name = chunk_text(JFR_SYMBOL, method->name->text);
        int64_t descriptor = chunk_text(JFR_SYMBOL, method->descriptor->text);
        chunk_add_constant(JFR_METHOD, key,
                           JFR_VALUES({class}, {name}, {descriptor}, {method->access}, {false}));
    }
    return key;
}

static FrameType constant_of_frame_type(const SampledFrame *frame)
{
    static const char *const names[] = {
        [FRAME_INTERPRETED] = "Interpreted", [FRAME_INLINED] = "Inlined", [FRAME_NATIVE] = "Native"};
    FrameType type = frame->method->access & ACC_NATIVE ? FRAME_NATIVE
                     : frame->is_inlined                ? FRAME_INLINED
                                                        : FRAME_INTERPRETED;
    if (chunk_lacks(JFR_FRAME_TYPE, type))
        chunk_add_constant(JFR_FRAME_TYPE, type, JFR_VALUES({.text = names[type]}));
    return type;
}

static void add_stack(int64_t key, const SampledStack *stack)
{
    size_t count = 2 + (size_t)stack->frames.count * VALUES_OF_A_FRAME;
    AUTO_FREE JfrValue *values = xcalloc(count, sizeof *values);
    JfrValue *next = values;
    (next++)->number = stack->is_cut;
    (next++)->number = stack->frames.count;
    VECTOR_EACH (frame, &stack->frames) {
        int32_t line = method_line_number(frame->method, frame->bci);
        (next++)->number = constant_of_method(frame->method);
        (next++)->number = line < 0 ? -1 : line;
        (next++)->number = frame->bci;
        (next++)->number = constant_of_frame_type(frame);
    }
    chunk_add_constant(JFR_STACK, key, values, count);
}

int64_t constant_of_stack(const Thread *thread)
{
    static SampledStack stack; /* Under the chunk's lock. */
    sampler_walk(thread, tool_options.recorded_depth, &stack);
    if (!stack.frames.count)
        return 0;
    int64_t key = stack.is_cut;
    VECTOR_EACH (frame, &stack.frames)
        key = chunk_mix_key((uint64_t)(key ^ key_of_method(frame->method)),
                            frame->bci << 1 | frame->is_inlined);
    if (chunk_lacks(JFR_STACK, key))
        add_stack(key, &stack);
    return key;
}
