/* Where the class library's linker wants each argument and result, in the terms of cpu_foreign.h. */
#pragma once

#include "cpu_foreign.h"
#include "runtime/classes/value.h"

/* Several registers go through a buffer, which has room for the whole of each. */
#define VECTOR_REGISTER_WORDS 2
#define RESULT_BUFFER_WORDS (MAX_RESULT_REGISTERS * VECTOR_REGISTER_WORDS)

typedef struct {
    uint8_t kind; /* ResultKind */
    uint8_t count;
    uint8_t parts[MAX_RESULT_REGISTERS];          /* For each register, its part of a Result, */
    uint8_t buffer_indexes[MAX_RESULT_REGISTERS]; /* and its word of the buffer. */
} ResultLayout;

/* From a VMStorage, and from an array of them. */
uint32_t convention_place(Ref storage);
ResultLayout convention_result(Ref storages);
