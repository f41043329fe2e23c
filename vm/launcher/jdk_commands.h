/* The JDK's commands. Each is a Java program that the JDK's launcher starts with fixed arguments. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *name;
    const char *program;    /* module/class; null for `java`, which is told what to run. */
    bool takes_class_path;  /* Wildcards in its class path are expanded for it. */
    const char *options[4]; /* For the VM, each after "-J". */
} Tool;

/* Null if no JDK has a command of that name. */
const Tool *tool_find(const char *name);
