/* What the fuzz targets share: a VM that runs no Java, in which each input becomes a class. */
#pragma once

#include "runtime/classes/class.h"
#include "runtime/stacks/thread.h"

/* Each target defines this, and libFuzzer calls it. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/* Defines the input as a hidden class and type-checks it. If it is sound, calls `use`, which may be null. The
 * collector unloads it later. */
void subject_verify(const uint8_t *bytes, size_t length, void (*use)(Thread *t, Class *class));
