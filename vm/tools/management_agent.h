/* The JDK's agent for remote JMX, which any property named com.sun.management... asks for. */
#pragma once

#include "runtime/stacks/thread.h"

/* Before the class library starts: adds the agent's module to the roots. */
void management_agent_prepare(void);
/* Once it has started. */
MUST_USE bool management_agent_start(Thread *t);
/* The connector that jconsole asks for when it attaches. */
MUST_USE bool management_agent_start_local(Thread *t);
