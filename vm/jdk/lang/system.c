/* java.lang.System, and the properties that the VM gives it. */
#include "runtime/objects/jstring.h"
#include "runtime/options/options.h"
#include "vm/native/builtin.h"
#include "vm/native/env.h"
#include "vm/process/clock.h"

BUILTIN(current_time_millis)
{
    result->j = clock_wall_nanos() / NANOS_PER_MILLI;
    return true;
}

BUILTIN(nano_time)
{
    result->j = monotonic_nanos();
    return true;
}

const BuiltinEntry system_builtins[] = {
    {"java/lang/System", "currentTimeMillis", NULL, current_time_millis},
    {"java/lang/System", "nanoTime", NULL, nano_time},
    {0},
};

/* libnet times its waits with this. */
EXPORT jlong JVM_NanoTime(void)
{
    return monotonic_nanos();
}

/* Keys and values alternate. */
EXPORT jobjectArray JVM_GetProperties(JNIEnv *env)
{
    JNI_ENTER(env);
    size_t count = options.properties.count;
    AUTO_FREE const char **texts = xcalloc(2 * count + 1, sizeof(char *));
    for (size_t i = 0; i < count; i++) {
        texts[2 * i] = options.properties.items[i].key;
        texts[2 * i + 1] = options.properties.items[i].value;
    }
    return jni_local(t, string_array_new(t, texts, (int32_t)(2 * count)));
}
