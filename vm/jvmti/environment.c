/* Environments, their storage and their capabilities, and the table of functions. */
#include "vm/jvmti/environment.h"
#include "runtime/base/c_heap.h"
#include "runtime/objects/release.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/upcalls.h"
#include "vm/jvmti/agents.h"

Environment *_Atomic jvmti_environments;
_Atomic jvmtiPhase jvmti_phase = JVMTI_PHASE_ONLOAD;

/* Guards the end of the list, the filling of the table, and capabilities. */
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

static const jvmtiCapabilities offered = {
    .can_generate_all_class_hook_events = 1,
    .can_tag_objects = 1,
    .can_redefine_classes = 1,
    .can_redefine_any_class = 1,
    .can_retransform_classes = 1,
    .can_retransform_any_class = 1,
    .can_set_native_method_prefix = 1,
    .can_get_bytecodes = 1,
    .can_get_constant_pool = 1,
    .can_maintain_original_method_order = 1,
};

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
    environment->enabled_events = 0;
    pthread_mutex_lock(&lock);
    Environment *_Atomic *link = &jvmti_environments;
    while (*link && *link != environment)
        link = &(*link)->next;
    bool listed = *link != NULL;
    if (listed)
        *link = environment->next;
    pthread_mutex_unlock(&lock);
    JVMTI_REQUIRE(listed, INVALID_ENVIRONMENT);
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

/* Those that Weft's functions return. */
/* clang-format off */
#define ERRORS(X)                                                                                          \
    X(NONE) X(INVALID_THREAD) X(INVALID_OBJECT) X(INVALID_CLASS) X(INVALID_MONITOR) X(NOT_MONITOR_OWNER)   \
    X(NOT_AVAILABLE) X(MUST_POSSESS_CAPABILITY) X(NULL_POINTER) X(INVALID_EVENT_TYPE) X(ILLEGAL_ARGUMENT)  \
    X(CLASS_LOADER_UNSUPPORTED) X(OUT_OF_MEMORY) X(WRONG_PHASE) X(INTERNAL) X(UNATTACHED_THREAD)           \
    X(INVALID_ENVIRONMENT)
/* clang-format on */

JVMTI_FUNCTION(GetErrorName, jvmtiError error, char **name)
{
#define NAME(name) [JVMTI_ERROR_##name] = ("JVMTI_ERROR_" #name),
    static const char *const names[] = {ERRORS(NAME)};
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

JVMTI_FUNCTION(GetPotentialCapabilities, jvmtiCapabilities *capabilities)
{
    JVMTI_REQUIRE(capabilities, NULL_POINTER);
    memcpy(capabilities, &offered, sizeof offered);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetCapabilities, jvmtiCapabilities *capabilities)
{
    JVMTI_REQUIRE(capabilities, NULL_POINTER);
    pthread_mutex_lock(&lock);
    memcpy(capabilities, &environment_of(env)->capabilities, sizeof *capabilities);
    pthread_mutex_unlock(&lock);
    return JVMTI_ERROR_NONE;
}

/* By bytes, since later releases name bits that this jvmti.h does not. */
static void change_capabilities(jvmtiEnv *env, const jvmtiCapabilities *changed, bool add)
{
    uint8_t *held = (uint8_t *)&environment_of(env)->capabilities;
    const uint8_t *bits = (const uint8_t *)changed;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < sizeof *changed; i++)
        held[i] = add ? held[i] | bits[i] : held[i] & ~bits[i];
    pthread_mutex_unlock(&lock);
}

JVMTI_FUNCTION(AddCapabilities, const jvmtiCapabilities *capabilities)
{
    JVMTI_REQUIRE(capabilities, NULL_POINTER);
    for (size_t i = 0; i < sizeof offered; i++)
        JVMTI_REQUIRE(!(((const uint8_t *)capabilities)[i] & ~((const uint8_t *)&offered)[i]), NOT_AVAILABLE);
    change_capabilities(env, capabilities, true);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(RelinquishCapabilities, const jvmtiCapabilities *capabilities)
{
    JVMTI_REQUIRE(capabilities, NULL_POINTER);
    change_capabilities(env, capabilities, false);
    return JVMTI_ERROR_NONE;
}
