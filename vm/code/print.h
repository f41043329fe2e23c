/* The disassembler behind -Xprint:code. */
#pragma once

#include "runtime/classes/code.h"

/* Prints the code to stdout if -Xprint:code names its method. */
void print_code_if_wanted(const Code *code);

/* Appends a bytecode and its operands. */
void print_bytecode(Buffer *out, const Method *method, uint32_t bci);
