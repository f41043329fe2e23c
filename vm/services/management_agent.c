#include "vm/services/management_agent.h"

#include "runtime/known.h"
#include "runtime/options.h"
#include "runtime/properties.h"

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
        properties_add_numbered("jdk.module.addmods", "jdk.management.agent");
}

bool management_agent_start(Thread *t)
{
    if (!is_wanted())
        return true;
    Method *start = KNOWN_METHOD(t, "jdk/internal/agent/Agent", "startAgent", "()V");
    return start && engine_invoke(t, start, NULL, NULL);
}
