/* The loader's steps on one class of java.base, in a form that C++ can call: the VM's headers are C only. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Subject Subject;

/* Loads the class, and those that verifying it needs. */
Subject *subject_new(const char *name);
void subject_free(Subject *subject);
size_t subject_file_bytes(const Subject *subject);
size_t subject_code_bytes(const Subject *subject);

/* Each returns whether the class is accepted. */
bool subject_parse_trusted(const Subject *subject);
bool subject_parse_checked(const Subject *subject);
bool subject_verify(const Subject *subject);
