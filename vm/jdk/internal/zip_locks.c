/* The plain locks that the JDK's libzip takes from the VM. No Java object is involved. */
#include <pthread.h>
#include <stdlib.h>

#include "runtime/base/util.h"

EXPORT void *JVM_RawMonitorCreate(void)
{
    pthread_mutex_t *mutex = xmalloc(sizeof(pthread_mutex_t));
    pthread_mutex_init(mutex, NULL);
    return mutex;
}

EXPORT void JVM_RawMonitorDestroy(void *mutex)
{
    pthread_mutex_destroy(mutex);
    free(mutex);
}

EXPORT int JVM_RawMonitorEnter(void *mutex)
{
    return pthread_mutex_lock(mutex);
}

EXPORT void JVM_RawMonitorExit(void *mutex)
{
    pthread_mutex_unlock(mutex);
}
