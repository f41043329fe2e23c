#include "tests/fuzz/subject.h"

#include <stdlib.h>

#include "loader/load/array_classes.h"
#include "loader/load/define.h"
#include "loader/registry/loaders.h"
#include "loader/verify/verification.h"
#include "runtime/classes/pool.h"
#include "runtime/objects/exception.h"
#include "runtime/options/options.h"
#include "tests/unit/loader/verify/bare_vm.h"

/* Making an exception runs Java, so the linker sends throw_new here. Any object can stand for one. */
bool throw_stand_in(Thread *t, const char *class_name, const char *format, ...) __asm__("__wrap_throw_new");

bool throw_stand_in(Thread *t, const char *class_name, const char *format, ...)
{
    (void)class_name;
    va_list arguments;
    va_start(arguments, format);
    free(format ? xvasprintf(format, arguments) : NULL);
    va_end(arguments);
    t->exception = class_primitive(TYPE_INT)->mirror;
    return false;
}

static Class *define(Thread *t, const uint8_t *bytes, size_t length)
{
    /* Of the exact size, so that ASan sees a read of one byte too many. */
    uint8_t *copy = memcpy(xmalloc(length), bytes, length);
    ClassDefinition definition = {.loader = loader_boot(), .bytes = copy, .length = length, .hidden = true};
    options.verify = VERIFY_ALL;
    return loader_define_in_place(t, &definition, ORIGIN_PROGRAM, copy);
}

static bool is_sound(Thread *t, Class *class)
{
    Refusal refusal;
    bool sound = verify_by_type_checking(t, class, &refusal);
    if (!sound && !refusal.error_class && !t->exception)
        fatal("the verifier refused a class without a reason");
    if (sound && t->exception)
        fatal("the verifier accepted a class with an exception pending");
    free(refusal.message);
    return sound;
}

void subject_verify(const uint8_t *bytes, size_t length, void (*use)(Thread *t, Class *class))
{
    if (length == 0)
        return;
    Thread *t = thread_current() ?: bare_vm_start(TEST_JDK);
    HANDLE_SCOPE(t);
    Class *class = define(t, bytes, length);
    if (class) {
        handle_new(t, class->mirror);
        if (class->major_version >= VERSION_JAVA_6 && is_sound(t, class) && use)
            use(t, class);
    }
    exception_take(t);
}
