/* java.lang.Float and java.lang.Double: the conversions to and from bits. */
#include "vm/boot/builtins.h"

BUILTIN(same_bits)
{
    *result = args[0];
    return true;
}

const BuiltinEntry float_builtins[] = {
    {"java/lang/Float", "floatToRawIntBits", NULL, same_bits},
    {"java/lang/Float", "intBitsToFloat", NULL, same_bits},
    {"java/lang/Double", "doubleToRawLongBits", NULL, same_bits},
    {"java/lang/Double", "longBitsToDouble", NULL, same_bits},
    {0},
};
