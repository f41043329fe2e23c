/* natives JDK RELEASE LIBJVM < CLASS_NAMES: prints each native method of those boot classes that the VM does
 * not serve by itself, and then the function that the JDK registers for it, or "-". */
#include <dlfcn.h>
#include <jni.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "loader/load/by_name.h"
#include "runtime/objects/release.h"
#include "runtime/stacks/handle.h"
#include "tests/unit/loader/verify/bare_vm.h"
#include "vm/jdk/intrinsics/intrinsic.h"
#include "vm/native/binding.h"

static VECTOR(JNINativeMethod) registered;

static jint note_natives(JNIEnv *env, jclass class, const JNINativeMethod *natives, jint count)
{
    for (jint i = 0; i < count; i++)
        VECTOR_PUSH(&registered, natives[i]);
    return JNI_OK;
}

static bool is_served(Method *method)
{
    const Intrinsic *intrinsic = intrinsic_find(method);
    return method->flags & METHOD_POLYMORPHIC || binding_of(method)->builtin ||
           (intrinsic && intrinsic_is_indispensable(intrinsic, method));
}

static void run_registration(void *libraries, const Class *class)
{
    AUTO_FREE char *symbol = xasprintf("Java_%s_registerNatives", class->name->text);
    for (char *slash = symbol; (slash = strchr(slash, '/'));)
        *slash = '_';
    void (*function)(JNIEnv *, jclass) = dlsym(libraries, symbol);
    JNIEnv env = &(struct JNINativeInterface_){.RegisterNatives = note_natives};
    if (function)
        function(&env, NULL);
}

static const char *registered_for(const Method *method)
{
    for (uint32_t i = 0; i < registered.count; i++) {
        const JNINativeMethod *native = &registered.items[i];
        Dl_info place;
        if (strcmp(native->name, method->name->text) == 0 &&
            strcmp(native->signature, method->descriptor->text) == 0 && dladdr(native->fnPtr, &place))
            return place.dli_sname ?: "local";
    }
    return "-";
}

static void print_natives(void *libraries, Class *class)
{
    registered.count = 0;
    for (Method *method = class->methods; method < class->methods + class->method_count; method++)
        if (strcmp(method->name->text, "registerNatives") == 0 && !is_served(method))
            run_registration(libraries, class);
    for (Method *method = class->methods; method < class->methods + class->method_count; method++)
        if (method->access & ACC_NATIVE && !is_served(method))
            printf("%s %s %s\n", class->name->text, method->name->text, registered_for(method));
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    /* A search of libnio goes on into libnet and libjava. */
    AUTO_FREE char *path = xasprintf("%s/lib/libnio.so", argv[1]);
    void *libraries = dlopen(argv[3], RTLD_NOW | RTLD_GLOBAL) ? dlopen(path, RTLD_LAZY) : NULL;
    if (!libraries)
        fatal("%s", dlerror());
    release_select(strtol(argv[2], NULL, 10));
    Thread *t = bare_vm_start(argv[1]);
    for (char name[1024]; scanf("%1023s", name) == 1;) {
        HANDLE_SCOPE(t);
        Class *class;
        if (!loader_try_boot(t, name, &class) || !class)
            fatal("cannot load %s", name);
        print_natives(libraries, class);
    }
    return 0;
}
