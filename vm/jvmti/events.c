#include "vm/jvmti/events.h"

#include <stdlib.h>
#include <string.h>

#include "loader/load/define.h"
#include "loader/load/inventory.h"
#include "loader/registry/loaders.h"
#include "loader/registry/module_graph.h"
#include "runtime/base/c_heap.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/known.h"
#include "runtime/stacks/handle.h"
#include "runtime/upcalls.h"
#include "vm/jvmti/environment.h"

#define EVENT_INDEX(event) ((unsigned)(event)-JVMTI_MIN_EVENT_TYPE_VAL)
#define EVENT_BIT(event) ((uint64_t)1 << EVENT_INDEX(event))

/* The last is never sent, and truly so: Weft generates no code. */
#define OFFERED_EVENTS                                                                                    \
    (EVENT_BIT(JVMTI_EVENT_VM_START) | EVENT_BIT(JVMTI_EVENT_VM_INIT) | EVENT_BIT(JVMTI_EVENT_VM_DEATH) | \
     EVENT_BIT(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK) | EVENT_BIT(JVMTI_EVENT_DYNAMIC_CODE_GENERATED))

/* The callbacks lie in the order of the events' numbers. */
JVMTI_FUNCTION(SetEventCallbacks, const jvmtiEventCallbacks *callbacks, jint size_bytes)
{
    JVMTI_REQUIRE(size_bytes >= 0, ILLEGAL_ARGUMENT);
    Environment *environment = environment_of(env);
    size_t given = callbacks ? (size_t)size_bytes / sizeof(void *) : 0;
    for (size_t i = 0; i < COUNT_OF(environment->callbacks); i++)
        environment->callbacks[i] = i < given ? ((void *const *)callbacks)[i] : NULL;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(SetEventNotificationMode, jvmtiEventMode mode, jvmtiEvent event, jthread thread, ...)
{
    JVMTI_REQUIRE(EVENT_INDEX(event) < 64, INVALID_EVENT_TYPE);
    JVMTI_REQUIRE(mode == JVMTI_ENABLE || mode == JVMTI_DISABLE, ILLEGAL_ARGUMENT);
    JVMTI_REQUIRE(mode == JVMTI_DISABLE || (!thread && (OFFERED_EVENTS & EVENT_BIT(event))), NOT_AVAILABLE);
    if (mode == JVMTI_ENABLE)
        environment_of(env)->enabled_events |= EVENT_BIT(event);
    else if (!thread)
        environment_of(env)->enabled_events &= ~EVENT_BIT(event);
    return JVMTI_ERROR_NONE;
}

/* Null unless the environment wants the event. */
static void *callback_for(const Environment *environment, jvmtiEvent event)
{
    return environment->enabled_events & EVENT_BIT(event) ? environment->callbacks[EVENT_INDEX(event)] : NULL;
}

/* The frame has no method, so FindClass asks the system loader. */
void agent_call_begin(AgentCall *call, Thread *t)
{
    *call =
        (AgentCall){t, {.previous = t->native_stack.top, .base = t->handles.top, .kind = FRAME_OF_METHOD}};
    t->native_stack.top = &call->frame;
    thread_enter_native(t);
}

void agent_call_end(AgentCall *call)
{
    thread_leave_native(call->thread);
    exception_take(call->thread);
    native_frames_unwind(call->thread, call->frame.previous);
}

/* A local reference that lasts as long as the handle scope. */
static jobject lend(Thread *t, Ref object)
{
    return object ? (jobject)handle_new(t, object) : NULL;
}

void events_post(Thread *t, jvmtiEvent event)
{
    for (Environment *environment = jvmti_environments; environment; environment = environment->next) {
        void *callback = callback_for(environment, event);
        if (!callback)
            continue;
        HANDLE_SCOPE(t);
        jthread thread = lend(t, t->object);
        CALLING_AGENT(t);
        if (event == JVMTI_EVENT_VM_INIT)
            ((jvmtiEventVMInit)callback)(&environment->functions, jni_env(t), thread);
        else
            ((jvmtiEventVMStart)callback)(&environment->functions, jni_env(t));
    }
}

/* Returns the agent's class file, or an absent one. */
static Span offer_class_file(Thread *t, Environment *environment, const ClassDefinition *definition,
                             Span bytes)
{
    jvmtiEventClassFileLoadHook hook = callback_for(environment, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK);
    if (!hook)
        return (Span){0};
    HANDLE_SCOPE(t);
    jobject loader = lend(t, loader_object(t, definition->loader));
    jobject domain = lend(t, definition->protection_domain ? *definition->protection_domain : REF_NULL);
    jint length = 0;
    unsigned char *replacement = NULL;
    CALLING_AGENT(t);
    hook(&environment->functions, jni_env(t), NULL, loader, definition->name, domain, (jint)bytes.length,
         bytes.bytes, &length, &replacement);
    if (!replacement)
        return (Span){0};
    /* From Allocate, and so not in the heap where the loader frees it. */
    uint32_t size_bytes = length > 0 ? (uint32_t)length : 0;
    Span copy = {memcpy(xmalloc(size_bytes), replacement, size_bytes), size_bytes};
    process_free(replacement);
    return copy;
}

/* Transformed code calls the agent's classes, which lie in unnamed modules. The VM's graph changes first,
 * since changing Java's may load more classes, and run them transformed. */
static bool let_module_read_agents(Thread *t, const ClassDefinition *definition)
{
    static _Thread_local bool telling_java;
    HANDLE_SCOPE(t);
    Handle module = handle_new(
        t, definition->name ? inventory_named_module(definition->loader, definition->name) : REF_NULL);
    if (!*module)
        return true;
    if (!module_add_reads(t, module, handle_new(t, REF_NULL)))
        return false;
    if (telling_java)
        return true;
    telling_java = true;
    Method *tell =
        KNOWN_METHOD(t, "jdk/internal/module/Modules", "transformedByAgent", "(Ljava/lang/Module;)V");
    bool told = tell && engine_invoke(t, tell, &(Value){.ref = *module}, NULL);
    telling_java = false;
    return told;
}

bool agents_transform(Thread *t, const ClassDefinition *definition, Span *replacement)
{
    *replacement = (Span){0};
    if (likely(!jvmti_environments) ||
        (jvmti_phase != JVMTI_PHASE_START && jvmti_phase != JVMTI_PHASE_LIVE) || !t->object)
        return true;
    /* The class may be one that is needed to wrap or examine an exception. */
    HANDLE_SCOPE(t);
    Handle pending = handle_new(t, exception_take(t));
    Span bytes = {definition->bytes, (uint32_t)definition->length};
    for (Environment *environment = jvmti_environments; environment; environment = environment->next) {
        Span changed = offer_class_file(t, environment, definition, bytes);
        if (changed.bytes) {
            free((void *)replacement->bytes);
            bytes = *replacement = changed;
        }
    }
    if (replacement->bytes && !let_module_read_agents(t, definition)) {
        free((void *)replacement->bytes);
        return false;
    }
    t->exception = *pending;
    return true;
}
