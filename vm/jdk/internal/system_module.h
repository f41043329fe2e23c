/* Modules of the JDK that a tool asks for once the program runs. */
#pragma once

#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"

/* Adds the module in a layer of its own, unless it is there. Can throw. */
static inline MUST_USE bool system_module_load(Thread *t, const char *name)
{
    Method *load = KNOWN_METHOD(t, "jdk/internal/module/Modules", "loadModule",
                                "(Ljava/lang/String;)Ljava/lang/Module;");
    Ref text = load ? string_from_utf8(t, name) : REF_NULL;
    return text && engine_invoke(t, load, &(Value){.ref = text}, NULL);
}
