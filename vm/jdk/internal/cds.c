/* jdk.internal.misc.CDS: Weft has no archive of shared classes, and never writes one. */
#include <jni.h>

#include "vm/native/unimplemented.h"

EXPORT jboolean JVM_IsSharingEnabled(void)
{
    return JNI_FALSE;
}

EXPORT jboolean JVM_IsCDSDumpingEnabled(void)
{
    return JNI_FALSE;
}

EXPORT jboolean JVM_IsDumpingClassList(void)
{
    return JNI_FALSE;
}

/* A set of bits, one for each of the above. */
EXPORT jint JVM_GetCDSConfigStatus(void)
{
    return 0;
}

EXPORT jboolean JVM_NeedsClassInitBarrierForCDS(void)
{
    return JNI_FALSE;
}

/* Zero means that no archive is being written. */
EXPORT jlong JVM_GetRandomSeedForDumping(void)
{
    return 0;
}

/* No recording was under way. */
EXPORT jboolean JVM_AOTEndRecording(void)
{
    return JNI_FALSE;
}

/* The class finds its archived fields null, and computes them. */
EXPORT void JVM_InitializeFromArchive(void)
{
}

/* The JDK calls these only when one of the answers above is true, or on a tool's command. */
EXPORT_UNIMPLEMENTED(JVM_DefineArchivedModules);
EXPORT_UNIMPLEMENTED(JVM_DumpClassListToFile);
EXPORT_UNIMPLEMENTED(JVM_DumpDynamicArchive);
EXPORT_UNIMPLEMENTED(JVM_LogLambdaFormInvoker);
EXPORT_UNIMPLEMENTED(JVM_LookupLambdaProxyClassFromArchive);
EXPORT_UNIMPLEMENTED(JVM_RegisterLambdaProxyClassForArchiving);
