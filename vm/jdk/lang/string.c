/* java.lang.String */
#include "runtime/objects/jstring.h"
#include "vm/native/builtin.h"

BUILTIN(intern)
{
    result->ref = string_intern(t, args[0].ref);
    return result->ref != REF_NULL;
}

const BuiltinEntry string_builtins[] = {
    {"java/lang/String", "intern", NULL, intern},
    {0},
};
