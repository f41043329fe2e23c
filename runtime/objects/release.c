/* What follows from a release's number. The rest of release.h is in release_members.c. */
#include "runtime/objects/release.h"

#include <assert.h>

/* JNI's version is that of the last release that added to it. */
#define JNI_VERSION_OF(number) ((number) << 16)

Release release = {
    .number = 17,
    .class_version = CLASS_VERSION_OF(17),
    .jni_version = JNI_VERSION_OF(10),
    .numbers_lambdas = true,
};

void release_select(long number)
{
    assert(release_is_supported(number));
    release.number = (int)number;
    release.class_version = CLASS_VERSION_OF((unsigned)number);
    release.jni_version = JNI_VERSION_OF(number >= 24 ? 24 : number >= 21 ? 21 : 10);
    release.describes_missing_fields = release.decimal_kernel_ids = number >= 21;
    release.numbers_lambdas = number < 21;
    release.verifies_redefinitions = number >= 24;
}
