/* Lists this folder's builtins, and exports the JVM_ entry points that they make needless. */
#include "vm/jdk/reflect/tables.h"

#include "runtime/objects/exception.h"
#include "vm/native/env.h"

const BuiltinEntry *const reflect_builtins[] = {
    class_builtins,
    class_loader_builtins,
    caller_builtins,
    access_controller_builtins,
    assertion_builtins,
    module_builtins,
    reflect_array_builtins,
    member_builtins,
    accessor_builtins,
    class_nesting_builtins,
    stack_trace_builtins,
    stack_walker_builtins,
    constant_pool_builtins,
    record_component_builtins,
    NULL,
};

/* libjava binds these when it is loaded, but calls them only from natives that a builtin replaces. */
// clang-format off
#define REPLACED_ENTRY_POINTS(X) \
    X(JVM_AddModuleExports) \
    X(JVM_AddModuleExportsToAll) \
    X(JVM_AddModuleExportsToAllUnnamed) \
    X(JVM_AddReadsModule) \
    X(JVM_AreNestMates) \
    X(JVM_AssertionStatusDirectives) \
    X(JVM_CallStackWalk) \
    X(JVM_ConstantPoolGetClassAt) \
    X(JVM_ConstantPoolGetClassAtIfLoaded) \
    X(JVM_ConstantPoolGetClassRefIndexAt) \
    X(JVM_ConstantPoolGetDoubleAt) \
    X(JVM_ConstantPoolGetFieldAt) \
    X(JVM_ConstantPoolGetFieldAtIfLoaded) \
    X(JVM_ConstantPoolGetFloatAt) \
    X(JVM_ConstantPoolGetIntAt) \
    X(JVM_ConstantPoolGetLongAt) \
    X(JVM_ConstantPoolGetMemberRefInfoAt) \
    X(JVM_ConstantPoolGetMethodAt) \
    X(JVM_ConstantPoolGetMethodAtIfLoaded) \
    X(JVM_ConstantPoolGetNameAndTypeRefIndexAt) \
    X(JVM_ConstantPoolGetNameAndTypeRefInfoAt) \
    X(JVM_ConstantPoolGetSize) \
    X(JVM_ConstantPoolGetStringAt) \
    X(JVM_ConstantPoolGetTagAt) \
    X(JVM_ConstantPoolGetUTF8At) \
    X(JVM_DefineModule) \
    X(JVM_DesiredAssertionStatus) \
    X(JVM_FillInStackTrace) \
    X(JVM_FindLoadedClass) \
    X(JVM_FindPrimitiveClass) \
    X(JVM_GetArrayElement) \
    X(JVM_GetArrayLength) \
    X(JVM_GetCallerClass) \
    X(JVM_GetClassAccessFlags) \
    X(JVM_GetClassAnnotations) \
    X(JVM_GetClassConstantPool) \
    X(JVM_GetClassContext) \
    X(JVM_GetClassDeclaredConstructors) \
    X(JVM_GetClassDeclaredFields) \
    X(JVM_GetClassDeclaredMethods) \
    X(JVM_GetClassInterfaces) \
    X(JVM_GetClassModifiers) \
    X(JVM_GetClassSignature) \
    X(JVM_GetClassSigners) \
    X(JVM_GetClassTypeAnnotations) \
    X(JVM_GetDeclaredClasses) \
    X(JVM_GetDeclaringClass) \
    X(JVM_GetEnclosingMethodInfo) \
    X(JVM_GetExtendedNPEMessage) \
    X(JVM_GetFieldTypeAnnotations) \
    X(JVM_GetInheritedAccessControlContext) \
    X(JVM_GetMethodParameters) \
    X(JVM_GetMethodTypeAnnotations) \
    X(JVM_GetNestHost) \
    X(JVM_GetNestMembers) \
    X(JVM_GetPermittedSubclasses) \
    X(JVM_GetPrimitiveArrayElement) \
    X(JVM_GetProtectionDomain) \
    X(JVM_GetRecordComponents) \
    X(JVM_GetSimpleBinaryName) \
    X(JVM_GetStackAccessControlContext) \
    X(JVM_GetSystemPackage) \
    X(JVM_GetSystemPackages) \
    X(JVM_InitClassName) \
    X(JVM_InitStackTraceElement) \
    X(JVM_InitStackTraceElementArray) \
    X(JVM_InvokeMethod) \
    X(JVM_IsArrayClass) \
    X(JVM_IsHiddenClass) \
    X(JVM_IsPrimitiveClass) \
    X(JVM_IsRecord) \
    X(JVM_LatestUserDefinedLoader) \
    X(JVM_MoreStackWalk) \
    X(JVM_NewArray) \
    X(JVM_NewInstanceFromConstructor) \
    X(JVM_NewMultiArray) \
    X(JVM_SetArrayElement) \
    X(JVM_SetBootLoaderUnnamedModule) \
    X(JVM_SetClassSigners) \
    X(JVM_SetPrimitiveArrayElement)
// clang-format on

static COLD jobject report_replaced(JNIEnv *env, const char *name)
{
    JNI_ENTER(env);
    throw_unimplemented(t, name);
    return NULL;
}

#define EXPORT_REPLACED(name)               \
    EXPORT jobject name(JNIEnv *env)        \
    {                                       \
        return report_replaced(env, #name); \
    }
REPLACED_ENTRY_POINTS(EXPORT_REPLACED)
