#include "vm/native/unimplemented.h"

#include "runtime/objects/exception.h"
#include "vm/native/env.h"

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
