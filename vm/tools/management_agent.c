#include "vm/tools/management_agent.h"

#include "runtime/objects/known.h"
#include "runtime/options/options.h"
#include "runtime/options/properties.h"
#include "vm/jdk/internal/system_module.h"

#define MODULE "jdk.management.agent"
#define AGENT "jdk/internal/agent/Agent"

static bool is_wanted(void)
{
    for (uint32_t i = 0; i < options.properties.count; i++)
        if (text_after(options.properties.items[i].key, "com.sun.management"))
            return true;
    return false;
}

void management_agent_prepare(void)
{
    if (is_wanted())
        properties_add_numbered("jdk.module.addmods", MODULE);
}

bool management_agent_start(Thread *t)
{
    if (!is_wanted())
        return true;
    Method *start = KNOWN_METHOD(t, AGENT, "startAgent", "()V");
    return start && engine_invoke(t, start, NULL, NULL);
}

bool management_agent_start_local(Thread *t)
{
    Method *start =
        system_module_load(t, MODULE) ? KNOWN_METHOD(t, AGENT, "startLocalManagementAgent", "()V") : NULL;
    return start && engine_invoke(t, start, NULL, NULL);
}
