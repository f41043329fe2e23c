#include "vm/native/prefixes.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const void *owner;
    uint32_t rank;
    char *text;
} Prefix;

typedef VECTOR(Prefix) PrefixList;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static PrefixList list; /* Under `lock`, innermost first. */

/* Appends those of other owners whose ranks are up to `rank`, or else above it. */
static void copy_others(PrefixList *to, const void *owner, uint32_t rank, bool above)
{
    VECTOR_EACH (prefix, &list)
        if (prefix->owner != owner && (prefix->rank > rank) == above)
            VECTOR_PUSH(to, *prefix);
}

void prefixes_set(const void *owner, uint32_t rank, const char *const *prefixes, uint32_t count)
{
    PrefixList changed = {0};
    pthread_mutex_lock(&lock);
    copy_others(&changed, owner, rank, false);
    for (uint32_t i = 0; i < count; i++)
        VECTOR_PUSH(&changed, (Prefix){owner, rank, xstrdup(prefixes[i])});
    copy_others(&changed, owner, rank, true);
    VECTOR_EACH (prefix, &list)
        if (prefix->owner == owner)
            free(prefix->text);
    free(list.items);
    list = changed;
    pthread_mutex_unlock(&lock);
}

static Method *sibling_named(const Method *method, const char *name)
{
    const Symbol *symbol = symbol_find(name, strlen(name));
    return symbol ? class_declared_method(method->holder, symbol, method->descriptor) : NULL;
}

const Method *prefixes_find_wrapper(const Method *native)
{
    const char *name = native->name->text;
    pthread_mutex_lock(&lock);
    for (uint32_t i = list.count; i-- > 0;)
        name = text_after(name, list.items[i].text) ?: name;
    pthread_mutex_unlock(&lock);
    const Method *wrapper = name == native->name->text ? NULL : sibling_named(native, name);
    return wrapper && !(wrapper->access & ACC_NATIVE) ? wrapper : NULL;
}

/* Each agent may or may not have wrapped it, and each wrapper stays as a method. */
static Method *find_native_locked(const Method *wrapper, uint32_t first)
{
    for (uint32_t i = first; i < list.count; i++) {
        AUTO_FREE char *name = xasprintf("%s%s", list.items[i].text, wrapper->name->text);
        Method *found = sibling_named(wrapper, name);
        if (found && !(found->access & ACC_NATIVE))
            found = find_native_locked(found, i + 1);
        if (found)
            return found;
    }
    return NULL;
}

Method *prefixes_find_native(const Method *wrapper)
{
    pthread_mutex_lock(&lock);
    Method *found = find_native_locked(wrapper, 0);
    pthread_mutex_unlock(&lock);
    return found;
}
