/* -XX:CompileCommand and -XX:CompileCommandFile. Benchmark harnesses steer the optimiser with them. The three
 * commands here are obeyed. The others only tune HotSpot's compilers, and are skipped. */
#pragma once

#include <stdbool.h>

typedef enum {
    COMPILE_INLINE = 1,
    COMPILE_DONT_INLINE = 2,
    COMPILE_BLACKHOLE = 4,
} CompileCommand;

/* Parsers for the table of options. */
const char *compile_commands_add(const char *value, void *target);
const char *compile_commands_add_file(const char *value, void *target);
void compile_commands_reset(void);

bool compile_commands_exist(void);
/* The set of those that name a method. `class_name` has slashes. */
unsigned compile_commands_for(const char *class_name, const char *name, const char *descriptor);
