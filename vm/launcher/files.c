#include "vm/launcher/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/launcher/launcher_util.h"

const char *files_product = "home";

void files_fail(const char *path)
{
    launcher_fail("cannot create the %s: %s: %s", files_product, path, strerror(errno));
}

bool files_exist(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

const char *files_next_name(DIR *directory)
{
    for (struct dirent *entry; (entry = readdir(directory));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    }
    return NULL;
}

DIR *files_open_folder(const char *path)
{
    DIR *directory = opendir(path);
    files_require(directory != NULL, path);
    return directory;
}

char *files_temporary_name(const char *path)
{
    return launcher_format("%s.weft-%d", path, getpid());
}

void files_write_new(const char *path, Contents contents, mode_t mode)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    files_require(descriptor >= 0, path);
    FILE *file = fdopen(descriptor, "w");
    if (file && fwrite(contents.bytes, 1, contents.length, file) == contents.length && fclose(file) == 0)
        return;
    int cause = errno;
    unlink(path);
    errno = cause;
    files_fail(path);
}

Contents files_read(const char *path)
{
    struct stat status;
    FILE *file = lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return (Contents){0};
    Contents contents = {.bytes = malloc((size_t)status.st_size + 1)};
    files_require(contents.bytes != NULL, path);
    contents.length = fread(contents.bytes, 1, (size_t)status.st_size, file);
    files_require(fclose(file) == 0 && contents.length == (size_t)status.st_size, path);
    return contents;
}
