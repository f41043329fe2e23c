#include "vm/services/unimplemented.h"

#include "runtime/exception.h"
#include "vm/jni/env.h"

intptr_t unimplemented_report(const char *name)
{
    Thread *current = thread_current();
    if (!current)
        fatal("%s is not implemented", name);
    JNI_ENTER(jni_env(current));
    if (!t->exception)
        throw_unimplemented(t, name);
    return 0;
}
