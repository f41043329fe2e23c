/* The constants that a class keeps. They fill pinned Object[] chunks: the mirror's vmConstants holds the
 * newest, and each chunk's first element holds the one before. */
#include "runtime/objects/mirror.h"

#include <pthread.h>

#include "gc/gc.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"

enum {
    FIRST_CHUNK_LENGTH = 8,
    LONGEST_CHUNK_LENGTH = 256,
};

/* Guards every class's vmConstants and constants_used. Never held across a poll. */
static pthread_mutex_t constants_lock = PTHREAD_MUTEX_INITIALIZER;

/* Takes a slot of the newest chunk. If that is full, `spare` becomes the newest, and if there is none the
 * result is null, with `*next_length` set. */
static RefSlot *claim_slot(Thread *t, Class *class, Ref spare, int32_t *next_length)
{
    RefSlot *newest = class->flags & CLASS_VERSION
                          ? array_slot(class->layout.owner, VERSION_OWNER_CONSTANTS)
                          : object_at(class->mirror, KNOWN_OFFSET("java/lang/Class", "vmConstants"));
    RefSlot *slot = NULL;
    pthread_mutex_lock(&constants_lock);
    Ref chunk = gc_load(newest);
    int32_t length = chunk ? array_length(chunk) : 0;
    if ((int32_t) class->constants_used < length) {
        slot = array_slot(chunk, (int32_t) class->constants_used++);
    } else if (spare) {
        array_set_ref(t, spare, 0, chunk);
        gc_store(&t->mutator, newest, spare);
        slot = array_slot(spare, 1);
        class->constants_used = 2;
    } else {
        *next_length = !chunk ? FIRST_CHUNK_LENGTH : length < LONGEST_CHUNK_LENGTH ? length * 2 : length;
    }
    pthread_mutex_unlock(&constants_lock);
    return slot;
}

Ref mirror_new_constants(Thread *t, int32_t length)
{
    return gc_allocate_pinned(&t->mutator, class_id(KNOWN_LOADED_CLASS("[Ljava/lang/Object;")),
                              ALIGN_UP(ARRAY_DATA_OFFSET + (size_t)length * sizeof(RefSlot), 8),
                              (uint32_t)length);
}

RefSlot *mirror_keep(Thread *t, Class *class, Handle value)
{
    int32_t length = 0;
    RefSlot *slot = claim_slot(t, class, REF_NULL, &length);
    if (!slot) {
        Ref spare = mirror_new_constants(t, length);
        if (!spare) {
            throw_out_of_memory(t, "Java heap space");
            return NULL;
        }
        slot = claim_slot(t, class, spare, &length);
    }
    gc_store(&t->mutator, slot, *value);
    return slot;
}
