/* JVMTI: modules. The class library makes the changes, and tells the VM of them. */
#include <stdlib.h>

#include "loader/load/inventory.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "vm/jvmti/environment.h"

#define MODULE "java/lang/Module"
#define MODULES "jdk/internal/module/Modules"

static bool is_module(Thread *t, jobject module)
{
    return object_is_of_loaded(jni_ref(t, module), KNOWN_LOADED_CLASS(MODULE));
}

static bool is_named(Thread *t, jobject module)
{
    return object_get_ref(jni_ref(t, module), KNOWN_OFFSET(MODULE, "name"));
}

JVMTI_FUNCTION(GetAllModules, jint *count, jobject **modules)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(count && modules, NULL_POINTER);
    MirrorList objects = inventory_modules(t);
    *count = (jint)objects.count;
    *modules = jvmti_result_new(objects.count * sizeof(jobject));
    for (uint32_t i = 0; i < objects.count; i++)
        (*modules)[i] = jni_local(t, objects.items[i]);
    free(objects.items);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(IsModifiableModule, jobject module, jboolean *modifiable)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(module && modifiable, NULL_POINTER);
    JVMTI_REQUIRE(is_module(t, module), INVALID_MODULE);
    *modifiable = JNI_TRUE;
    return JVMTI_ERROR_NONE;
}

/* Calls a method of Modules on the module and up to two more arguments. An unnamed module has everything
 * already. */
static jvmtiError change(Thread *t, Method *method, jobject module, jobject second, jobject third)
{
    if (method && !is_named(t, module))
        return JVMTI_ERROR_NONE;
    Value arguments[] = {
        {.ref = jni_ref(t, module)}, {.ref = jni_ref(t, second)}, {.ref = jni_ref(t, third)}};
    return jvmti_invoke(t, method, arguments, NULL);
}

JVMTI_FUNCTION(AddModuleReads, jobject module, jobject other)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(module && other, NULL_POINTER);
    JVMTI_REQUIRE(is_module(t, module) && is_module(t, other), INVALID_MODULE);
    return change(t, KNOWN_METHOD(t, MODULES, "addReads", "(L" MODULE ";L" MODULE ";)V"), module, other,
                  NULL);
}

static jvmtiError share_package(const char *method_name, jobject module, const char *package, jobject other)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(module && package && other, NULL_POINTER);
    JVMTI_REQUIRE(is_module(t, module) && is_module(t, other), INVALID_MODULE);
    HANDLE_SCOPE(t);
    Handle name = handle_new(t, string_from_utf8(t, package));
    Method *method =
        *name && KNOWN_CLASS(t, MODULES)
            ? known_method(t, MODULES, method_name, "(L" MODULE ";Ljava/lang/String;L" MODULE ";)V")
            : NULL;
    return change(t, method, module, (jobject)name, other);
}

JVMTI_FUNCTION(AddModuleExports, jobject module, const char *package, jobject other)
{
    return share_package("addExports", module, package, other);
}

JVMTI_FUNCTION(AddModuleOpens, jobject module, const char *package, jobject other)
{
    return share_package("addOpens", module, package, other);
}

JVMTI_FUNCTION(AddModuleUses, jobject module, jclass service)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(module && service, NULL_POINTER);
    JVMTI_REQUIRE(is_module(t, module), INVALID_MODULE);
    JVMTI_REQUIRE(jvmti_class_of(t, service), INVALID_CLASS);
    return change(t, KNOWN_METHOD(t, MODULES, "addUses", "(L" MODULE ";Ljava/lang/Class;)V"), module, service,
                  NULL);
}

JVMTI_FUNCTION(AddModuleProvides, jobject module, jclass service, jclass provider)
{
    JVMTI_ENTER();
    JVMTI_REQUIRE(module && service && provider, NULL_POINTER);
    JVMTI_REQUIRE(is_module(t, module), INVALID_MODULE);
    JVMTI_REQUIRE(jvmti_class_of(t, service) && jvmti_class_of(t, provider), INVALID_CLASS);
    return change(
        t, KNOWN_METHOD(t, MODULES, "addProvides", "(L" MODULE ";Ljava/lang/Class;Ljava/lang/Class;)V"),
        module, service, provider);
}
