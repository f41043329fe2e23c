/* The natives of jdk.jfr.internal.JVM that reading a recording needs, as the `jfr` command and RecordingFile
 * do. `isAvailable` is left out on purpose: the JDK takes its UnsatisfiedLinkError to mean that programs
 * cannot record, and then calls none of the others. */
#include "runtime/classes/code.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/mirror.h"
#include "vm/native/builtin.h"

#define JVM "jdk/jfr/internal/JVM"
#define TAKES_NAME "(Ljava/lang/String;)J"
#define TAKES_CLASS "(Ljava/lang/Class;)J"

/* These ids only tell the reader's own types apart: a file brings ids of its own. Some releases pass a
 * receiver first, and some do not. */
static Ref last_argument(const Thread *t, const Value *args)
{
    return args[code_at(t->pc)->method->argument_count - 1].ref;
}

BUILTIN(id_of_name)
{
    AUTO_FREE char *name = string_to_utf8(last_argument(t, args));
    result->j = (int64_t)(uintptr_t)symbol_from(name);
    return true;
}

BUILTIN(id_of_class)
{
    result->j = (int64_t)(uintptr_t)symbol_from(class_external_name(mirror_class(last_argument(t, args))));
    return true;
}

/* Else the command would offer what is only for HotSpot's developers. */
BUILTIN(is_product)
{
    result->i = true;
    return true;
}

const BuiltinEntry recording_reader_builtins[] = {
    {JVM, "getTypeId", TAKES_NAME, id_of_name},
    {JVM, "getTypeId", TAKES_CLASS, id_of_class},
    {JVM, "isProduct", NULL, is_product},
    /* The class's initialiser sets up HotSpot's recorder with these. */
    {JVM, "registerNatives", NULL, builtin_no_work},
    {JVM, "setDumpPath", NULL, builtin_no_work},
    {JVM, "setFileNotification", NULL, builtin_no_work},
    {JVM, "setGlobalBufferCount", NULL, builtin_no_work},
    {JVM, "setGlobalBufferSize", NULL, builtin_no_work},
    {JVM, "setMemorySize", NULL, builtin_no_work},
    {JVM, "setSampleThreads", NULL, builtin_no_work},
    {JVM, "setStackDepth", NULL, builtin_no_work},
    {JVM, "setThreadBufferSize", NULL, builtin_no_work},
    {JVM, "subscribeLogLevel", NULL, builtin_no_work},
    {0},
};
