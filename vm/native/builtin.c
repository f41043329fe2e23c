#include "vm/native/builtin.h"

bool builtin_no_work(__attribute__((unused)) Thread *t, __attribute__((unused)) Value *args,
                     __attribute__((unused)) Value *result)
{
    return true;
}
