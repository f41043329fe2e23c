/* Files, for making homes and images. A failure ends the process with a message. */
#pragma once

#include <dirent.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    char *bytes;
    size_t length;
} Contents;

/* What is being made, for the messages. */
extern const char *files_product;

/* Reports errno. */
_Noreturn void files_fail(const char *path);

static inline void files_require(bool succeeded, const char *path)
{
    if (!succeeded)
        files_fail(path);
}

/* A link counts, wherever it leads. */
bool files_exist(const char *path);
DIR *files_open_folder(const char *path);
/* Skips "." and "..". Null at the end. */
const char *files_next_name(DIR *directory);
/* Files are replaced by renaming one of this name, so that programs may start meanwhile. The caller frees it.
 */
char *files_temporary_name(const char *path);
/* Empty unless it is a regular file that can be read. The caller frees the bytes. */
Contents files_read(const char *path);
void files_write_new(const char *path, Contents contents, mode_t mode);
