/* HotSpotDiagnosticMXBean: flags and heap dumps. The numbers are those of libmanagement_ext. */
#include <stdlib.h>
#include <string.h>

#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "vm/inspect/flags.h"
#include "vm/management/management.h"
#include "vm/native/env.h"
#include "vm/process/system_text.h"
#include "vm/tools/heap_dump.h"

#define ATTRIBUTE_WRITABLE 1U
#define ATTRIBUTE_EXTERNAL 2U

jint management_flag_count(void)
{
    return (jint)flag_count();
}

jobjectArray management_flag_names(JNIEnv *env)
{
    JNI_ENTER(env);
    AUTO_FREE const char **names = xcalloc(flag_count(), sizeof *names);
    for (unsigned i = 0; i < flag_count(); i++)
        names[i] = flag_at(i).name;
    return jni_local(t, string_array_new(t, names, management_flag_count()));
}

static bool find(Ref name, Flag *flag)
{
    AUTO_FREE char *text = name ? string_to_utf8(name) : NULL;
    return text && flag_named(text, flag);
}

static bool describe(Thread *t, const Flag *flag, ManagedFlag *result)
{
    static const jint types[] = {
        [FLAG_BOOLEAN] = 1, [FLAG_TEXT] = 2, [FLAG_INTEGER] = 3, [FLAG_SIZE] = 3, [FLAG_REAL] = 4};
    static const jint origins[] = {
        [FLAG_DEFAULT] = 1, [FLAG_GIVEN] = 2, [FLAG_MANAGED] = 3, [FLAG_ERGONOMIC] = 6};
    /* A boolean is the low byte of the number, and a real shares its bits. */
    *result = (ManagedFlag){.value.j = flag->value.number,
                            .type = types[flag->type],
                            .origin = origins[flag->origin],
                            .attributes = ATTRIBUTE_EXTERNAL | (flag->setting ? ATTRIBUTE_WRITABLE : 0)};
    if (flag->type == FLAG_TEXT) {
        result->value.l = jni_local(t, string_from_utf8(t, flag->value.text));
        if (!result->value.l)
            return false;
    }
    result->name = jni_local(t, string_from_utf8(t, flag->name));
    return result->name != NULL;
}

jint management_flags(JNIEnv *env, jobjectArray wanted, ManagedFlag *flags, jint capacity)
{
    JNI_ENTER(env);
    jint count = wanted ? array_length(jni_ref(t, wanted)) : management_flag_count();
    jint found = 0;
    for (jint i = 0; i < count && i < capacity; i++) {
        Flag flag;
        flags[i].name = NULL;
        if (!wanted)
            flag = flag_at((unsigned)i);
        else if (!find(array_get_ref(jni_ref(t, wanted), i), &flag))
            continue;
        if (!describe(t, &flag, &flags[i]))
            return 0;
        found++;
    }
    return found;
}

void management_set_flag(JNIEnv *env, jstring name, jvalue value)
{
    JNI_ENTER(env);
    Flag flag;
    if (!find(jni_ref(t, name), &flag))
        return;
    AUTO_FREE char *text = flag.type == FLAG_TEXT ? string_to_utf8(jni_ref(t, value.l)) : NULL;
    FlagValue wanted = {.number = flag.type == FLAG_BOOLEAN ? value.z : value.j};
    const char *problem = flag_set(&flag, text ? (FlagValue){.text = text} : wanted);
    if (problem)
        (void)throw_new(t, "java/lang/IllegalArgumentException", "%s error: %s", flag.name, problem);
}

jint management_dump_heap(JNIEnv *env, jstring path, jboolean live)
{
    JNI_ENTER(env);
    AUTO_FREE char *name = system_text_of(t, jni_ref(t, path));
    if (!name)
        return -1;
    Buffer report = {0};
    int error = heap_dump(t, (HeapDumpRequest){name, live}, &report);
    free(report.bytes);
    if (error)
        throw_new(t, "java/io/IOException", "%s", strerror(error));
    return error ? -1 : 0;
}
