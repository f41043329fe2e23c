/* jdk.internal.vm.VMSupport: what monitoring tools are told. */
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/options/options.h"
#include "runtime/options/tool_options.h"
#include "vm/native/env.h"
#include "vm/process/perf_file.h"

EXPORT jstring JVM_GetTemporaryDirectory(JNIEnv *env)
{
    JNI_ENTER(env);
    return jni_local(t, string_from_utf8(t, TOOLS_FOLDER));
}

static bool set_property(Thread *t, jobject properties, const char *key, const char *value)
{
    HANDLE_SCOPE(t);
    Method *set = KNOWN_METHOD(t, "java/util/Properties", "setProperty",
                               "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/Object;");
    Handle name = handle_new(t, set ? string_from_utf8(t, key) : REF_NULL);
    Ref text = *name ? string_from_utf8(t, value ? value : "") : REF_NULL;
    return text &&
           engine_invoke(t, set, (Value[]){{.ref = jni_ref(t, properties)}, {.ref = *name}, {.ref = text}},
                         NULL);
}

EXPORT jobject JVM_InitAgentProperties(JNIEnv *env, jobject properties)
{
    JNI_ENTER(env);
    AUTO_FREE char *arguments = tool_options_join_arguments();
    bool done = set_property(t, properties, "sun.java.command", options_property("sun.java.command")) &&
                set_property(t, properties, "sun.jvm.args", arguments) &&
                set_property(t, properties, "sun.jvm.flags", "");
    return done ? properties : NULL;
}
