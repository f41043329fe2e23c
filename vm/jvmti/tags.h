/* The numbers that an environment attaches to objects. A tag does not keep its object alive. Nothing here
 * collects. */
#pragma once

#include "vm/jvmti/environment.h"

/* 0 if it has none. */
jlong tag_table_get(Thread *t, const Environment *environment, TagKind kind, Ref object);
/* 0 takes the tag away. */
void tag_table_set(Thread *t, Environment *environment, TagKind kind, Ref object, jlong tag);

static inline jlong tag_get(Thread *t, const Environment *environment, Ref object)
{
    return tag_table_get(t, environment, TAGS_OF_OBJECTS, object);
}

static inline void tag_set(Thread *t, Environment *environment, Ref object, jlong tag)
{
    tag_table_set(t, environment, TAGS_OF_OBJECTS, object, tag);
}

/* Takes all of them away. From any thread. */
void tags_free(Environment *environment);

typedef VECTOR(jlong) TagList;

/* Forgets the objects that have been found dead, and returns their tags. The caller frees the items. */
TagList tags_take_dead(Thread *t, Environment *environment);
