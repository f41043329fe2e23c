#include "vm/jvmti/events.h"

#include "runtime/objects/exception.h"
#include "runtime/stacks/handle.h"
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

void *events_callback(const Environment *environment, jvmtiEvent event)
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
        void *callback = events_callback(environment, event);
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
