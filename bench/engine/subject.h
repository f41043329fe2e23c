/* The first-level decoder on one class of java.base, in a form that C++ can call. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Class Class;

Class *subject_load(const char *name);
size_t subject_bytecode_bytes(const Class *subject);
/* Decodes every method that has bytecode, and throws the code away. Returns whether each gave some. */
bool subject_decode(Class *subject);
