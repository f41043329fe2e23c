/* Tells the loader whether there are agents. */
#include "runtime/upcalls.h"
#include "vm/jvmti/environment.h"

bool agents_are_present(void)
{
    return jvmti_environments != NULL;
}
