#include "vm/native/socket_reads.h"

#include <jni.h>
#include <string.h>

#include "loader/registry/loaders.h"
#include "runtime/threads/turns.h"

/* sun.nio.ch.IOStatus.UNAVAILABLE */
#define NOTHING_TO_READ (-2)

typedef jint SocketRead(JNIEnv *env, jclass class, jobject descriptor, jlong address, jint length);

static SocketRead *_Atomic library_read;

static jint read_and_offer(JNIEnv *env, jclass class, jobject descriptor, jlong address, jint length)
{
    SocketRead *read_socket = library_read;
    jint count = read_socket(env, class, descriptor, address, length);
    if (count == NOTHING_TO_READ)
        turns_offer();
    return count;
}

void *socket_reads_wrap(const Method *method, void *function)
{
    if (method->holder->loader != loader_boot() || strcmp(method->name->text, "read0") != 0 ||
        strcmp(method->holder->name->text, "sun/nio/ch/SocketDispatcher") != 0 ||
        strcmp(method->descriptor->text, "(Ljava/io/FileDescriptor;JI)I") != 0)
        return function;
    library_read = (SocketRead *)function;
    return (void *)read_and_offer;
}
