/* jlink and jpackage in a home. The JDK's own tool runs in a child process, and then its image is converted.
 */
#pragma once

#include "vm/launcher/image.h"
#include "vm/launcher/jdk_commands.h"

typedef struct {
    const Tool *tool;
    const char *jdk; /* That the home was made from. */
    ImageParts parts;
    /* Runs the tool in this process, and returns its exit status. */
    int (*launch)(int argc, char **argv, const void *context);
    const void *context;
} ImageTool;

bool image_tool_is(const Tool *tool);
/* `argv` has its @files expanded. Returns the exit status. */
int image_tool_run(ImageTool tool, int argc, char **argv);
