/* Agents: native libraries that get a JVMTI environment. -javaagent is the JDK's libinstrument. */
#pragma once

#include <jni.h>

#include "runtime/options/tool_options.h"
#include "runtime/stacks/thread.h"

/* The steps of the VM's life, in this order. All but the first may run Java. */

/* Before any class is loaded: runs each Agent_OnLoad. Returns null, or the reason for failing. */
MUST_USE const char *agents_load(void);
/* Once the module system is up. */
void agents_vm_started(Thread *t);
/* Once the VM is complete. A Java agent's premain runs here. */
void agents_vm_initialized(Thread *t);
/* At SIGQUIT. */
void agents_dump_data(Thread *t);
/* After the shutdown hooks. Only the first call counts. */
void agents_vm_dying(Thread *t);

/* Loads an agent into the running VM, and sets `*status` to what its Agent_OnAttach returns. Returns null, or
 * the reason for not running it, which the caller frees. Can throw. */
MUST_USE char *agents_attach(Thread *t, const AgentOption *agent, jint *status);

/* Has the debugger listen, if it was given onjcmd=y. Appends its answer, or returns false with the reason
 * there. May collect. */
MUST_USE bool agents_start_debugger(Thread *t, Buffer *text);

/* Whether the version that GetEnv was given is one of JVMTI. */
bool jvmti_is_asked_for(jint version);
/* GetEnv's answer then. */
jint jvmti_create_environment(void **environment, jint version);
