/* Environments and their storage, and the table of functions. */
#include "vm/jvmti/environment.h"
#include "runtime/base/c_heap.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/release.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/upcalls.h"
#include "vm/jvmti/agents.h"
#include "vm/jvmti/events.h"
#include "vm/jvmti/tags.h"

Environment *_Atomic jvmti_environments;
_Atomic jvmtiPhase jvmti_phase = JVMTI_PHASE_ONLOAD;

/* Guards the end of the list, and the filling of the table. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

bool agents_are_present(void)
{
    return jvmti_environments != NULL;
}

#define ENTRY(name) .name = jvmti_##name,
static union {
    jvmtiInterface_1 functions;
    void *slots[sizeof(jvmtiInterface_1) / sizeof(void *)];
} table = {{JVMTI_FUNCTIONS(ENTRY)}};

/* The specification numbers the functions from 1. */
#define SET_FUNCTION(number, name) (table.slots[(number)-1] = jvmti_##name)

/* It ignores its arguments, so it fits any slot. */
static jvmtiError JNICALL not_available(void)
{
    return JVMTI_ERROR_NOT_AVAILABLE;
}

static jint own_version(void)
{
    return JVMTI_VERSION_INTERFACE_JVMTI | release.number << JVMTI_VERSION_SHIFT_MAJOR;
}

bool jvmti_is_asked_for(jint version)
{
    return (version & JVMTI_VERSION_MASK_INTERFACE_TYPE) == JVMTI_VERSION_INTERFACE_JVMTI;
}

jint jvmti_create_environment(void **environment, jint version)
{
    jint major = version & JVMTI_VERSION_MASK_MAJOR;
    if (major == 0 || major > (own_version() & JVMTI_VERSION_MASK_MAJOR))
        return JNI_EVERSION;
    if (jvmti_phase != JVMTI_PHASE_ONLOAD && (jvmti_phase != JVMTI_PHASE_LIVE || !thread_current()))
        return JNI_EDETACHED;
    Environment *created = xcalloc(1, sizeof *created);
    created->functions = &table.functions;

    pthread_mutex_lock(&lock);
    SET_FUNCTION(67, ClearAllFramePops);
    SET_FUNCTION(118, SuspendAllVirtualThreads);
    SET_FUNCTION(119, ResumeAllVirtualThreads);
    for (size_t i = 0; i < COUNT_OF(table.slots); i++)
        if (!table.slots[i])
            table.slots[i] = not_available;
    Environment *_Atomic *end = &jvmti_environments;
    while (*end)
        end = &(*end)->next;
    *end = created;
    pthread_mutex_unlock(&lock);
    *environment = created;
    return JNI_OK;
}

/* A thread that is sending an event may be at this one, so it keeps its link. */
JVMTI_FUNCTION(DisposeEnvironment)
{
    Environment *environment = environment_of(env);
    events_disable_all(environment);
    pthread_mutex_lock(&lock);
    Environment *_Atomic *link = &jvmti_environments;
    while (*link && *link != environment)
        link = &(*link)->next;
    bool listed = *link != NULL;
    if (listed)
        *link = environment->next;
    pthread_mutex_unlock(&lock);
    JVMTI_REQUIRE(listed, INVALID_ENVIRONMENT);
    tags_free(environment);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetPhase, jvmtiPhase *phase)
{
    JVMTI_REQUIRE(phase, NULL_POINTER);
    *phase = jvmti_phase;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetVersionNumber, jint *version)
{
    JVMTI_REQUIRE(version, NULL_POINTER);
    *version = own_version();
    return JVMTI_ERROR_NONE;
}

/* clang-format off */
#define ERRORS(X)                                                                                          \
    X(NONE) X(INVALID_THREAD) X(INVALID_THREAD_GROUP) X(INVALID_PRIORITY) X(THREAD_NOT_SUSPENDED)          \
    X(THREAD_SUSPENDED) X(THREAD_NOT_ALIVE) X(INVALID_OBJECT) X(INVALID_CLASS) X(CLASS_NOT_PREPARED)       \
    X(INVALID_METHODID) X(INVALID_LOCATION) X(INVALID_FIELDID) X(INVALID_MODULE) X(NO_MORE_FRAMES)         \
    X(OPAQUE_FRAME) X(TYPE_MISMATCH) X(INVALID_SLOT) X(DUPLICATE) X(NOT_FOUND) X(INVALID_MONITOR)          \
    X(NOT_MONITOR_OWNER) X(INTERRUPT) X(INVALID_CLASS_FORMAT) X(CIRCULAR_CLASS_DEFINITION)                 \
    X(FAILS_VERIFICATION) X(UNSUPPORTED_REDEFINITION_METHOD_ADDED)                                         \
    X(UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED) X(INVALID_TYPESTATE)                                        \
    X(UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED) X(UNSUPPORTED_REDEFINITION_METHOD_DELETED)               \
    X(UNSUPPORTED_VERSION) X(NAMES_DONT_MATCH) X(UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED)         \
    X(UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED)                                                   \
    X(UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED) X(UNMODIFIABLE_CLASS) X(UNMODIFIABLE_MODULE)       \
    X(NOT_AVAILABLE) X(MUST_POSSESS_CAPABILITY) X(NULL_POINTER) X(ABSENT_INFORMATION)                      \
    X(INVALID_EVENT_TYPE) X(ILLEGAL_ARGUMENT) X(NATIVE_METHOD) X(CLASS_LOADER_UNSUPPORTED)                 \
    X(OUT_OF_MEMORY) X(ACCESS_DENIED) X(WRONG_PHASE) X(INTERNAL) X(UNATTACHED_THREAD) X(INVALID_ENVIRONMENT)
/* clang-format on */

JVMTI_FUNCTION(GetErrorName, jvmtiError error, char **name)
{
#define NAME(name) [JVMTI_ERROR_##name] = ("JVMTI_ERROR_" #name),
    static const char *const names[] = {ERRORS(NAME)[ERROR_UNSUPPORTED_OPERATION] =
                                            "JVMTI_ERROR_UNSUPPORTED_OPERATION"};
    JVMTI_REQUIRE(name, NULL_POINTER);
    JVMTI_REQUIRE((size_t)error < COUNT_OF(names) && names[error], ILLEGAL_ARGUMENT);
    *name = jvmti_result_text(names[error]);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(Allocate, jlong size_bytes, unsigned char **memory)
{
    JVMTI_REQUIRE(memory, NULL_POINTER);
    JVMTI_REQUIRE(size_bytes >= 0, ILLEGAL_ARGUMENT);
    *memory = size_bytes ? process_malloc((size_t)size_bytes) : NULL;
    return *memory || !size_bytes ? JVMTI_ERROR_NONE : JVMTI_ERROR_OUT_OF_MEMORY;
}

JVMTI_FUNCTION(Deallocate, unsigned char *memory)
{
    process_free(memory);
    return JVMTI_ERROR_NONE;
}

void *jvmti_result_new(size_t size_bytes)
{
    void *result = process_malloc(size_bytes + 1);
    if (!result)
        fatal("out of native memory");
    return result;
}

char *jvmti_result_text(const char *text)
{
    size_t size_bytes = strlen(text) + 1;
    return memcpy(jvmti_result_new(size_bytes), text, size_bytes);
}

jvmtiError jvmti_invoke(Thread *t, Method *method, const Value *arguments, Value *result)
{
    if (method && engine_invoke(t, method, arguments, result))
        return JVMTI_ERROR_NONE;
    bool is_refusal = object_class(exception_take(t))->name == SYMBOL("java/lang/IllegalArgumentException");
    return is_refusal ? JVMTI_ERROR_ILLEGAL_ARGUMENT : JVMTI_ERROR_INTERNAL;
}

JVMTI_FUNCTION(GetEnvironmentLocalStorage, void **data)
{
    JVMTI_REQUIRE(data, NULL_POINTER);
    *data = (void *)environment_of(env)->storage;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(SetEnvironmentLocalStorage, const void *data)
{
    environment_of(env)->storage = data;
    return JVMTI_ERROR_NONE;
}
