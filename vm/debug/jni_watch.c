#include "vm/debug/jni_watch.h"

#include <string.h>

#include "vm/debug/traps.h"
#include "vm/jni/jni_functions.h"

static struct JNINativeInterface_ plain;

/* `stored` is null for a read. Another thread's `env` is left for -Xcheck:jni to report. */
static void report(JNIEnv *env, jobject target, jfieldID id, const void *stored, size_t stored_bytes)
{
    if (jni_thread(env) != thread_current())
        return;
    jvalue value = {.j = 0};
    if (stored)
        memcpy(&value, stored, stored_bytes);
    JNI_ENTER(env);
    traps_report_jni_field(t, (const Field *)id, target, stored ? &value : NULL);
}

#define DEFINE_PAIR(name, Type)                                                  \
    static Type get_##name(JNIEnv *env, jobject target, jfieldID id)             \
    {                                                                            \
        report(env, target, id, NULL, 0);                                        \
        return plain.Get##name(env, target, id);                                 \
    }                                                                            \
    static void set_##name(JNIEnv *env, jobject target, jfieldID id, Type value) \
    {                                                                            \
        report(env, target, id, &value, sizeof(Type));                           \
        plain.Set##name(env, target, id, value);                                 \
    }

#define DEFINE_ACCESSORS(Name, Type, ...) \
    DEFINE_PAIR(Name##Field, Type) DEFINE_PAIR(Static##Name##Field, Type)

JNI_PRIMITIVE_TYPES(DEFINE_ACCESSORS)
DEFINE_ACCESSORS(Object, jobject, )

#define INSTALL_PAIR(name) (table->Get##name = get_##name, table->Set##name = set_##name)
#define INSTALL(Name, ...) INSTALL_PAIR(Name##Field), INSTALL_PAIR(Static##Name##Field);

void jni_watch_install(void)
{
    struct JNINativeInterface_ *table = jni_function_table();
    plain = *table;
    JNI_PRIMITIVE_TYPES(INSTALL)
    INSTALL(Object, )
}
