#include "vm/pack/record_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/base/embedder.h"
#include "runtime/options/log.h"
#include "vm/code/optimized.h"
#include "vm/pack/accounts.h"
#include "vm/pack/pack_file.h"

static char *record_path;
static pid_t recording_process;

static void append_words(Buffer *text, const uint32_t *words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        char digits[1 + 2 * sizeof(uint32_t)], *end = digits + sizeof digits, *at = end;
        for (uint32_t rest = words[i]; at == end || rest; rest /= 16)
            *--at = "0123456789abcdef"[rest % 16];
        *--at = ' ';
        buffer_append(text, at, (size_t)(end - at));
    }
    buffer_append(text, "\n", 1);
}

static void append_account_locked(Buffer *text, const Account *account)
{
    bool replaced = account->code ? account->code->optimized->superseded : account->replaced;
    buffer_printf(text, "method %" PRIx64 " %x %d %" PRIx64 " %" PRIx64 " %s\n", account->key, account->site,
                  replaced, (uint64_t)account->nanos, account_calls_locked(account), account->name);
    buffer_printf(text, "plan");
    append_words(text, account->plan.written.items, account->plan.written.count);
    buffer_printf(text, "shape");
    append_words(text, account->shape.items, account->shape.count);
    VECTOR(uint32_t) percents = {0};
    VECTOR_EACH (note, &account->plan.notes)
        if (note->is_branch)
            VECTOR_PUSH(&percents, note->taken_percent);
    buffer_printf(text, "taken");
    append_words(text, percents.items, percents.count);
    free(percents.items);
}

static char *describe_failure(const char *path)
{
    return xasprintf("Cannot write the record to %s: %s", path, strerror(errno));
}

static char *temporary_name(const char *path)
{
    return xasprintf("%s.%d.partial", path, gettid());
}

/* A reader never sees half a record, and a failure leaves the last one. */
static char *replace_file(const char *path, const Buffer *text)
{
    AUTO_FREE char *temporary = temporary_name(path);
    FILE *file = fopen(temporary, "wxe");
    if (!file)
        return describe_failure(path);
    bool written = fwrite(text->bytes, 1, text->length, file) == text->length;
    if (fclose(file) == 0 && written && rename(temporary, path) == 0)
        return NULL;
    char *problem = describe_failure(path);
    unlink(temporary);
    return problem;
}

/* Renaming would put a file in the place of a device or a pipe. */
static char *check_kind(const char *path)
{
    struct stat status;
    bool is_other = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
    return is_other ? xasprintf("Cannot write the record to %s: it is not a regular file", path) : NULL;
}

char *record_write(const char *name)
{
    if (!record_path)
        return xstrdup("This VM was not started with -Xrecord");
    Buffer text = {0};
    buffer_printf(&text, "weft-record %s %d\n", pack_build_id(), PACK_REF_BITS);
    pthread_mutex_lock(&accounts.lock);
    VECTOR_EACH (account, &accounts.opened)
        append_account_locked(&text, *account);
    pthread_mutex_unlock(&accounts.lock);
    buffer_printf(&text, "end\n");
    AUTO_FREE char *path = name ? log_expand_file_name(name) : xstrdup(record_path);
    char *problem = check_kind(path) ?: replace_file(path, &text);
    free(text.bytes);
    return problem;
}

void record_finish(void)
{
    static atomic_flag done = ATOMIC_FLAG_INIT;
    if (getpid() != recording_process || atomic_flag_test_and_set(&done))
        return;
    AUTO_FREE char *problem = record_write(NULL);
    if (problem)
        embedder_print(stderr, "%s\n", problem);
}

const char *record_init(void)
{
    if (!options.record_path)
        return NULL;
    if (!*options.record_path)
        return "-Xrecord: needs the name of a file";
    record_path = log_expand_file_name(options.record_path);
    AUTO_FREE char *temporary = temporary_name(record_path);
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR);
    if (descriptor < 0)
        return describe_failure(record_path);
    close(descriptor);
    unlink(temporary);
    const char *problem = check_kind(record_path);
    if (problem)
        return problem;
    recording_process = getpid();
    /* For the ends that do not pass the VM's own, such as `exit` in a native library. */
    return atexit(record_finish) == 0 ? NULL : "Cannot arrange to write the record at exit";
}
