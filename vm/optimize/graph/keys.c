#include "vm/optimize/graph/keys.h"

#include <pthread.h>
#include <string.h>

#include "runtime/base/hash_index.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/mirror.h"

typedef struct {
    uint64_t key;
    Class *class;
} Enrolled;

static struct {
    pthread_mutex_t lock;
    VECTOR(Enrolled) classes;
    HashIndex index;
} registry = {PTHREAD_MUTEX_INITIALIZER};

static uint64_t mix(uint64_t key, const void *bytes, size_t length)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    return ((key ^ key >> 31) + hash_bytes(bytes, length)) * golden_ratio;
}

/* A hidden class's name depends on the order in which such classes were made, so its contents stand for it.
 */
static uint64_t hidden_class_key(const Class *class)
{
    const char *name = class->name->text;
    size_t name_length = (size_t)(strrchr(name, '+') - name);
    uint64_t key = 0;
    for (uint32_t i = 1; i < class->pool->count; i++) {
        Span text = pool_tag(class, i) == POOL_UTF8 ? pool_text(class, i) : (Span){0};
        if (text.bytes && !memmem(text.bytes, text.length, name, name_length))
            key = mix(key, text.bytes, text.length);
    }
    for (const Method *method = class->methods; method < class->methods + class->method_count; method++)
        if (method->code_attribute)
            key = mix(key, method_body(method).bytecode, method_body(method).length);
    return key;
}

uint64_t class_key(const Class *class)
{
    return class->flags & CLASS_HIDDEN && class->pool ? hidden_class_key(class)
                                                      : mix(0, class->name->text, class->name->length);
}

uint64_t method_key(const Method *method)
{
    uint64_t key = mix(class_key(method->holder), method->name->text, method->name->length);
    return mix(key, method->descriptor->text, method->descriptor->length);
}

static void add_locked(Enrolled enrolled)
{
    hash_index_add(&registry.index, (uint32_t)(enrolled.key >> 32), registry.classes.count);
    VECTOR_PUSH(&registry.classes, enrolled);
}

void keys_enrol_class(Class *class)
{
    Enrolled enrolled = {class_key(class), class};
    pthread_mutex_lock(&registry.lock);
    add_locked(enrolled);
    pthread_mutex_unlock(&registry.lock);
}

Class *class_with_key(uint64_t key, const Class *super, unsigned skipped)
{
    Class *found = NULL;
    pthread_mutex_lock(&registry.lock);
    for (HashProbe probe = hash_index_probe(&registry.index, (uint32_t)(key >> 32));
         hash_probe_next(&probe);) {
        const Enrolled *enrolled = &registry.classes.items[probe.position];
        if (enrolled->key == key && class_is_subtype(enrolled->class, super) && skipped-- == 0)
            found = enrolled->class;
    }
    pthread_mutex_unlock(&registry.lock);
    return found;
}

/* Lingering classes go too, or new code would keep them lingering. */
void keys_forget_dead_classes(void)
{
    pthread_mutex_lock(&registry.lock);
    uint32_t count = registry.classes.count;
    registry.classes.count = 0;
    hash_index_free(&registry.index);
    for (uint32_t i = 0; i < count; i++)
        if (class_fate(registry.classes.items[i].class) == GC_FATE_LIVE)
            add_locked(registry.classes.items[i]);
    pthread_mutex_unlock(&registry.lock);
}
