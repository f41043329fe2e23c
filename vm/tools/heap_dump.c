#include "vm/tools/heap_dump.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gc/gc.h"
#include "runtime/base/embedder.h"
#include "runtime/objects/exception.h"
#include "runtime/options/options.h"
#include "runtime/options/tool_options.h"
#include "runtime/threads/parking.h"
#include "runtime/upcalls.h"
#include "vm/process/clock.h"
#include "vm/tools/hprof.h"

int heap_dump(Thread *t, HeapDumpRequest request, Buffer *report)
{
    int64_t start_nanos = monotonic_nanos();
    DumpFile file;
    thread_enter_native(t);
    bool created = dump_file_create(&file, request.path, request.gzip_level);
    thread_leave_native(t);
    if (!created) {
        buffer_printf(report, "Unable to create %s: %s\n", request.path, strerror(file.error));
        return file.error;
    }
    if (request.collect_first)
        gc_collect_for(&t->mutator, GC_CAUSE_TOOL);
    uint32_t cut_arrays = hprof_write(t, &file);
    thread_enter_native(t);
    bool complete = dump_file_close(&file);
    thread_leave_native(t);
    if (!complete) {
        buffer_printf(report, "Unable to write %s: %s\n", request.path, strerror(file.error));
        return file.error;
    }
    if (cut_arrays)
        buffer_printf(report, "Warning: arrays cut short at the format's limit of 4 GB: %u\n", cut_arrays);
    int64_t millis = (monotonic_nanos() - start_nanos) / NANOS_PER_MILLI;
    buffer_printf(report, "Heap dump file created [%" PRIu64 " bytes in %" PRId64 ".%03" PRId64 " secs]\n",
                  file.written_bytes, millis / 1000, millis % 1000);
    return 0;
}

char *heap_dump_expand_path(const char *pattern)
{
    Buffer path = {0};
    for (const char *mark; (mark = strstr(pattern, "%p")); pattern = mark + 2)
        buffer_printf(&path, "%.*s%d", (int)(mark - pattern), pattern, getpid());
    buffer_printf(&path, "%s", pattern);
    return path.bytes;
}

static char *out_of_memory_path(void)
{
    AUTO_FREE char *name =
        xasprintf("java_pid%d.hprof%s", getpid(), tool_options.dump_gzip_level ? ".gz" : "");
    if (!tool_options.dump_path || !*tool_options.dump_path)
        return xstrdup(name);
    AUTO_FREE char *path = heap_dump_expand_path(tool_options.dump_path);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return xstrdup(path);
    return xasprintf("%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/", name);
}

static void announce(Thread *t, Buffer *text)
{
    thread_enter_native(t);
    embedder_print(options_report_file(), "%s", text->bytes);
    thread_leave_native(t);
    free(text->bytes);
    *text = (Buffer){0};
}

/* Other threads that run out meanwhile wait here, so they neither drop what they hold nor end the process. */
void heap_dump_on_out_of_memory(Thread *t, const char *message)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool done;
    if (!tool_options.dump_on_out_of_memory)
        return;
    thread_lock(t, &lock);
    if (!done) {
        done = true;
        AUTO_FREE char *path = out_of_memory_path();
        Buffer text = {0};
        buffer_printf(&text, "java.lang.OutOfMemoryError: %s\nDumping heap to %s ...\n", message, path);
        announce(t, &text);
        heap_dump(t, (HeapDumpRequest){.path = path, .gzip_level = tool_options.dump_gzip_level}, &text);
        announce(t, &text);
    }
    pthread_mutex_unlock(&lock);
}
