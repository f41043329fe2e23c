/* Calls from the VM to agents. */
#pragma once

#include <jvmti.h>

#include "runtime/stacks/handle.h"
#include "vm/native/native_frame.h"

/* Sends VMStart, VMInit or VMDeath to each environment that wants it. May collect. */
void events_post(Thread *t, jvmtiEvent event);

struct Environment;
/* Null unless the environment wants the event. */
void *events_callback(const struct Environment *environment, jvmtiEvent event);

typedef struct {
    Thread *thread;
    NativeFrame frame;
} AgentCall;

void agent_call_begin(AgentCall *call, Thread *t);
void agent_call_end(AgentCall *call);

/* Until the block ends, `t` is in native state, with a frame for the agent's local references. Whatever
 * exception the agent leaves pending is dropped. */
#define CALLING_AGENT(t)                                            \
    __attribute__((cleanup(agent_call_end))) AgentCall agent_call_; \
    agent_call_begin(&agent_call_, t)
