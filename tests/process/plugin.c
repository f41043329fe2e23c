/* A library for RTLD_DEEPBIND, whose `free` is then the C library's whatever the executable defines. */
#include <stdlib.h>

__attribute__((visibility("default"))) int plugin_count_root(void)
{
    char *path = realpath("/.", NULL);
    int length = 0;
    while (path && path[length])
        length++;
    free(path);
    return length;
}
