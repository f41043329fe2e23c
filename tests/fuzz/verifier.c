/* Derives a class from the input, and type-checks it. */
#include "tests/fuzz/subject.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    subject_verify(bytes, length, NULL);
    return 0;
}
