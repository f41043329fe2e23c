/* JVMTI: the storage of threads. It is that of the java.lang.Thread, which if it is virtual moves from one
 * carrier to another. */
#include "runtime/objects/known.h"
#include "runtime/threads/thread_view.h"
#include "vm/jvmti/subject.h"
#include "vm/jvmti/tags.h"

static jvmtiError find_live(Thread *t, jthread thread, Ref *object)
{
    *object = subject_object(t, thread);
    JVMTI_REQUIRE(*object, INVALID_THREAD);
    JVMTI_REQUIRE(OBJECT_FIELD(int64_t, *object, KNOWN_OFFSET("java/lang/Thread", "eetop")) ||
                      virtual_thread_is_alive(*object),
                  THREAD_NOT_ALIVE);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetThreadLocalStorage, jthread thread, void **data)
{
    JVMTI_REQUIRE(data, NULL_POINTER);
    JVMTI_ENTER();
    Ref object;
    JVMTI_CHECK(find_live(t, thread, &object));
    *data = (void *)(uintptr_t)tag_table_get(t, environment_of(env), TAGS_OF_THREADS, object);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(SetThreadLocalStorage, jthread thread, const void *data)
{
    JVMTI_ENTER();
    Ref object;
    JVMTI_CHECK(find_live(t, thread, &object));
    tag_table_set(t, environment_of(env), TAGS_OF_THREADS, object, (jlong)(uintptr_t)data);
    return JVMTI_ERROR_NONE;
}
