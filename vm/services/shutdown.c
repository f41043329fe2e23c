/* java.lang.Shutdown */
#include <stdlib.h>

#include "gc/compiler.h"

/* A chance to write out what the VM has recorded, before the hooks run. Weft keeps nothing of the kind. */
EXPORT void JVM_BeforeHalt(void)
{
}

/* Called in native state and under Shutdown's halt lock, so by one thread. It waits for no other. */
EXPORT void JVM_Halt(int status)
{
    exit(status);
}
