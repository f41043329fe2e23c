/* Calls from the VM to agents. */
#pragma once

#include "runtime/stacks/handle.h"
#include "vm/jvmti/environment.h"
#include "vm/native/native_frame.h"

#define EVENT_INDEX(event) ((unsigned)(event)-JVMTI_MIN_EVENT_TYPE_VAL)
#define EVENT_BIT(event) ((uint64_t)1 << EVENT_INDEX(event))

/* The events that some environment has enabled for all threads, or for the one that `thread` runs. */
uint64_t events_enabled(const Thread *thread);
/* Whether `t` has anything to send for the event just now. */
bool event_is_wanted(const Thread *t, jvmtiEvent event);
/* Null unless the environment wants the event, from all threads or from `t`, which may be null. */
void *event_callback(const Environment *environment, const Thread *t, jvmtiEvent event);
void events_disable_all(Environment *environment);

/* Sends VMStart or VMDeath, or an event that has only the thread to tell. May collect. */
void events_post(Thread *t, jvmtiEvent event);

/* A local reference that lasts as long as the handle scope. */
static inline jobject event_lend(Thread *t, Ref object)
{
    return object ? (jobject)handle_new(t, object) : NULL;
}

typedef struct {
    Thread *thread;
    Ref *handles_top;
    Handle pending;
    NativeFrame frame;
} AgentCall;

void agent_call_begin(AgentCall *call, Thread *t);
void agent_call_end(AgentCall *call);

/* Until the block ends, `t` is in native state, with a frame for the agent's local references. A pending
 * exception is set aside, and one that the agent leaves is dropped. */
#define CALLING_AGENT(t)                                            \
    __attribute__((cleanup(agent_call_end))) AgentCall agent_call_; \
    agent_call_begin(&agent_call_, t)

/* As agent_call_begin, and returns the current thread, for the callback. */
jthread event_call_begin(AgentCall *call, Thread *t);
/* If the agent has suspended the thread, this waits. */
void event_call_end(AgentCall *call);

/* Calls one environment, if it wants the event, with the thread and then the arguments given. Those are read
 * in native state. May collect. */
#define POST_EVENT_TO(environment, t, event, Type, ...)                                           \
    do {                                                                                          \
        jvmtiEvent##Type callback_ = (jvmtiEvent##Type)event_callback(environment, t, event);     \
        if (callback_) {                                                                          \
            AgentCall call_;                                                                      \
            jthread thread_ = event_call_begin(&call_, t);                                        \
            callback_((jvmtiEnv *)&(environment)->functions, jni_env(t), thread_, ##__VA_ARGS__); \
            event_call_end(&call_);                                                               \
        }                                                                                         \
    } while (0)

#define FOR_EACH_ENVIRONMENT(environment) \
    for (Environment *environment = jvmti_environments; (environment); (environment) = (environment)->next)

/* The same for each environment. */
#define POST_EVENT(t, event, Type, ...) \
    FOR_EACH_ENVIRONMENT (listener_)    \
    POST_EVENT_TO(listener_, t, event, Type, ##__VA_ARGS__)
