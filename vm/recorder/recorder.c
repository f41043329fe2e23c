/* Recordings share their chunks, and the events in them: while several run, each gets what any wants. A
 * recording is thus only the number of the oldest chunk that it keeps. The open chunk is sealed whenever one
 * starts, ends or is written.
 *
 * The recorder's thread is not attached, so it works on in a full heap and holds up no collection. */
#include "vm/recorder/recorder.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "runtime/base/embedder.h"
#include "runtime/options/log.h"
#include "runtime/options/tool_options.h"
#include "vm/process/clock.h"
#include "vm/recorder/chunk.h"
#include "vm/recorder/program_events.h"
#include "vm/recorder/repository.h"
#include "vm/recorder/request.h"
#include "vm/recorder/vm_events.h"

#define KB ((size_t)1 << 10)
#define MB ((size_t)1 << 20)
#define DEFAULT_MAX_BYTES (250 * MB)
#define DEFAULT_MAX_BYTES_IN_MEMORY (10 * MB)
#define LEAST_MAX_BYTES (128 * KB)
/* A chunk is sealed at an eighth of the limit that it must keep to, or of this. */
#define CHUNK_LIMIT_BYTES (16 * MB)
#define CHUNKS_IN_LIMIT 8
#define LONGEST_CHUNK_NANOS ((int64_t)60 * NANOS_PER_SECOND)

typedef struct {
    Request request; /* With a name, and an absolute path or none. */
    unsigned id;
    bool running;        /* Else it is delayed. */
    int64_t start_nanos; /* On the monotonic clock. */
    uint64_t first_chunk;
} Recording;

static struct {
    pthread_mutex_t lock; /* Guards the rest, and the other modules of this folder but for the open chunk. */
    VECTOR(Recording) recordings;
    unsigned last_id;
    _Atomic pid_t owner; /* 0 until the thread is started. A forked child inherits the exit handler. */
    sem_t wanted;        /* Wakes the thread. */

    /* What the running recordings come to. */
    bool recording, to_disk;
    Settings settings;
    int64_t chunk_nanos, opened_nanos;
} recorder = {PTHREAD_MUTEX_INITIALIZER};

static bool fail(Buffer *text, const char *format, ...) PRINTF_LIKE(2);

static bool fail(Buffer *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = xvasprintf(format, arguments);
    va_end(arguments);
    buffer_printf(text, "%s\n", message);
    return false;
}

static void print_and_free(Buffer text)
{
    if (text.length)
        embedder_print(stderr, "%s", text.bytes);
    free(text.bytes);
}

static void describe_in_chunk(const Recording *recording)
{
    const Request *request = &recording->request;
    if (!recording->running || !recorder.settings.events[JFR_ACTIVE_RECORDING].enabled ||
        !chunk_lock_to_describe())
        return;
    int64_t start_millis =
        clock_start_millis() + (recording->start_nanos - clock_start_nanos()) / NANOS_PER_MILLI;
    chunk_add_event(
        JFR_ACTIVE_RECORDING,
        JFR_VALUES({clock_uptime_nanos()}, {0}, {0}, {recording->id}, {.text = request->name},
                   {.text = request->path}, {request->to_disk},
                   {request->max_age_nanos ? request->max_age_nanos / NANOS_PER_MILLI : FOREVER},
                   {(int64_t)request->max_bytes}, {start_millis},
                   {request->duration_nanos ? request->duration_nanos / NANOS_PER_MILLI : FOREVER}));
    chunk_unlock();
}

/* Moves each recording on as its limits say, and drops the chunks that none keeps. */
static void trim_locked(void)
{
    uint64_t oldest = repository_next_number();
    VECTOR_EACH (recording, &recorder.recordings) {
        if (!recording->running)
            continue;
        recording->first_chunk = repository_first_within(recording->first_chunk, recording->request.max_bytes,
                                                         recording->request.max_age_nanos);
        oldest = recording->first_chunk < oldest ? recording->first_chunk : oldest;
    }
    repository_drop_before(oldest);
}

static void seal_locked(void)
{
    if (!recorder.recording)
        return;
    vm_events_gather(&recorder.settings);
    vm_events_describe(&recorder.settings);
    VECTOR_EACH (recording, &recorder.recordings)
        describe_in_chunk(recording);
    repository_add(chunk_seal(false));
    recorder.opened_nanos = monotonic_nanos();
    trim_locked();
}

/* After a recording has begun to run or has gone. */
static void configure_locked(Buffer *remarks)
{
    bool was_recording = recorder.recording;
    size_t limit_bytes = CHUNK_LIMIT_BYTES;
    recorder.recording = recorder.to_disk = false;
    recorder.settings = (Settings){0};
    recorder.chunk_nanos = LONGEST_CHUNK_NANOS;
    VECTOR_EACH (recording, &recorder.recordings) {
        const Request *request = &recording->request;
        if (!recording->running)
            continue;
        recorder.recording = true;
        recorder.to_disk |= request->to_disk;
        settings_merge(&recorder.settings, &request->settings);
        if (request->max_bytes && request->max_bytes < limit_bytes)
            limit_bytes = request->max_bytes;
        if (request->max_age_nanos && request->max_age_nanos / CHUNKS_IN_LIMIT < recorder.chunk_nanos)
            recorder.chunk_nanos = request->max_age_nanos / CHUNKS_IN_LIMIT;
    }
    /* Half of the limit is left for the last event, and for what describes the chunk. */
    if (recorder.recording)
        chunk_open((ChunkLimits){limit_bytes / CHUNKS_IN_LIMIT, limit_bytes / 2, &recorder.wanted});
    program_events_configure(&recorder.settings, remarks);
    if (recorder.recording && !was_recording) {
        recorder.opened_nanos = monotonic_nanos();
        vm_events_begin();
    } else if (!recorder.recording && was_recording) {
        free(chunk_seal(true).bytes);
    }
    trim_locked();
}

static void run_locked(Recording *recording, Buffer *remarks)
{
    seal_locked();
    recording->running = true;
    recording->start_nanos = monotonic_nanos();
    recording->first_chunk = repository_next_number();
    configure_locked(remarks);
}

static void remove_locked(Recording *recording)
{
    request_free(&recording->request);
    Recording *end = recorder.recordings.items + --recorder.recordings.count;
    memmove(recording, recording + 1, (size_t)(end - recording) * sizeof *recording);
    Buffer repeated = {0};
    configure_locked(&repeated);
    free(repeated.bytes);
}

/* `given` may be null, or name a folder. The caller frees the result. */
static char *choose_path(const char *given, unsigned id)
{
    AUTO_FREE char *name = log_expand_file_name(given ?: ".");
    char working[PATH_MAX];
    const char *base = *name == '/' ? NULL : getcwd(working, sizeof working);
    AUTO_FREE char *path = !base ? xstrdup(name) : given ? xasprintf("%s/%s", base, name) : xstrdup(base);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return xstrdup(path);
    AUTO_FREE char *time = log_expand_file_name("%t");
    return xasprintf("%s/weft-pid-%d-id-%u-%s.jfr", path, getpid(), id, time);
}

static void describe_size(Buffer *text, size_t size_bytes)
{
    size_t tenths = size_bytes * 10 / (size_bytes < MB ? KB : MB);
    buffer_printf(text, "%zu.%zu%s", tenths / 10, tenths % 10, size_bytes < MB ? "kB" : "MB");
}

/* The chunks have just been sealed. `text` is null if only a failure is of interest. */
static bool write_locked(const Recording *recording, const char *given, uint64_t first_chunk, Buffer *text,
                         Buffer *problems)
{
    AUTO_FREE char *path = choose_path(given ?: recording->request.path, recording->id);
    size_t size_bytes;
    if (!repository_copy(first_chunk, path, &size_bytes, problems))
        return false;
    if (text) {
        buffer_printf(text, " recording \"%s\", ", recording->request.name);
        describe_size(text, size_bytes);
        buffer_printf(text, " written to:\n\n%s\n", path);
    }
    return true;
}

/* For an end that no tool asked for. */
static void end_locked(Recording *recording, bool write)
{
    Buffer problems = {0};
    if (write && recording->running)
        write_locked(recording, NULL, recording->first_chunk, NULL, &problems);
    print_and_free(problems);
    remove_locked(recording);
}

static void end_all_locked(void)
{
    seal_locked();
    while (recorder.recordings.count)
        end_locked(recorder.recordings.items, recorder.recordings.items->request.dump_on_exit);
}

static void end_all(void)
{
    if (recorder.owner != getpid())
        return;
    pthread_mutex_lock(&recorder.lock);
    end_all_locked();
    pthread_mutex_unlock(&recorder.lock);
}

static void start_and_end_due_locked(void)
{
    for (uint32_t i = recorder.recordings.count; i-- > 0;) {
        Recording *recording = &recorder.recordings.items[i];
        int64_t age_nanos = monotonic_nanos() - recording->start_nanos;
        if (!recording->running && age_nanos >= 0) {
            Buffer remarks = {0};
            run_locked(recording, &remarks);
            print_and_free(remarks);
        } else if (recording->request.duration_nanos && age_nanos >= recording->request.duration_nanos) {
            seal_locked();
            end_locked(recording, true);
        }
    }
}

/* Returns how long the thread may rest. */
static int64_t attend_locked(void)
{
    start_and_end_due_locked();
    if (!recorder.recording)
        return recorder.recordings.count ? NANOS_PER_SECOND / 10 : FOREVER / 2;
    int64_t rest_nanos = vm_events_gather(&recorder.settings);
    program_events_adjust();
    if (chunk_is_full() || monotonic_nanos() - recorder.opened_nanos >= recorder.chunk_nanos)
        seal_locked();
    Buffer problem = {0};
    if (recorder.to_disk && !repository_store(&problem)) {
        buffer_printf(&problem, "Flight recording has ended. The program goes on.\n");
        print_and_free(problem);
        end_all_locked();
    }
    return rest_nanos;
}

static void *serve(void *unused)
{
    for (;;) {
        pthread_mutex_lock(&recorder.lock);
        int64_t rest_nanos = attend_locked();
        pthread_mutex_unlock(&recorder.lock);
        int64_t nanos = monotonic_nanos() + rest_nanos;
        sem_clockwait(&recorder.wanted, CLOCK_MONOTONIC,
                      &(struct timespec){nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND});
    }
    return unused;
}

static bool start_thread_locked(Buffer *text)
{
    if (recorder.owner)
        return true;
    sem_init(&recorder.wanted, 0, 0);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    int error = pthread_create(&thread, NULL, serve, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error)
        return fail(text, "Cannot start the flight recorder's thread: %s", strerror(error));
    pthread_setname_np(thread, "weft-recorder");
    recorder.owner = getpid();
    /* For the ends that the VM does not see, such as `exit` in a native library. */
    (void)atexit(end_all);
    return true;
}

/* By name or id. Null if there is none. */
static Recording *find_locked(const char *name)
{
    VECTOR_EACH (recording, &recorder.recordings) {
        AUTO_FREE char *id = xasprintf("%u", recording->id);
        if (strcmp(recording->request.name, name) == 0 || strcmp(id, name) == 0)
            return recording;
    }
    return NULL;
}

static bool can_write(const char *path)
{
    struct stat status;
    AUTO_FREE char *copy = xstrdup(path);
    return lstat(path, &status) == 0 && !S_ISREG(status.st_mode) ? true
                                                                 : access(dirname(copy), W_OK | X_OK) == 0;
}

/* Takes over the request if it succeeds. With a null `answer`, only remarks and problems are of interest. */
static bool start_locked(Request *request, Buffer *answer, Buffer *report)
{
    unsigned id = recorder.last_id + 1;
    if (request->name && (!request->name[strspn(request->name, "0123456789")] || find_locked(request->name)))
        return fail(report, "The name '%s' is a number, or another recording's", request->name);
    if (request->path) {
        AUTO_FREE char *given = request->path;
        request->path = choose_path(given, id);
        if (!can_write(request->path))
            return fail(report, "Cannot write the flight recording to %s: %s", request->path,
                        strerror(errno));
    }
    if (!start_thread_locked(report))
        return false;
    request->name = request->name ?: xasprintf("%u", id);
    if (!request->to_disk && !request->max_bytes)
        request->max_bytes = DEFAULT_MAX_BYTES_IN_MEMORY;
    else if (!request->has_max_bytes && !request->max_age_nanos && !request->duration_nanos)
        request->max_bytes = DEFAULT_MAX_BYTES;
    else if (request->max_bytes && request->max_bytes < LEAST_MAX_BYTES)
        request->max_bytes = LEAST_MAX_BYTES;
    recorder.last_id = id;
    VECTOR_PUSH(&recorder.recordings,
                (Recording){*request, id, .start_nanos = monotonic_nanos() + request->delay_nanos});
    if (!request->delay_nanos)
        run_locked(&recorder.recordings.items[recorder.recordings.count - 1], report);
    sem_post(&recorder.wanted);
    if (answer)
        buffer_printf(answer,
                      "%s recording %u.\n\nUse jcmd %d JFR.dump name=%s %sto copy recording data to file.\n",
                      request->delay_nanos ? "Scheduled" : "Started", id, getpid(), request->name,
                      request->path ? "" : "filename=FILEPATH ");
    *request = (Request){0};
    return true;
}

static bool fail_to_find(Buffer *text, const char *name)
{
    return fail(
        text, "Could not find %s.\n\nUse JFR.check without options to see list of all available recordings.",
        name);
}

/* Without a name, it is of the one that reaches furthest back, but not into that one's file. */
static bool dump_locked(Request *request, Buffer *text)
{
    const Recording *recording = request->name ? find_locked(request->name) : NULL;
    if (request->name && !recording)
        return fail_to_find(text, request->name);
    seal_locked();
    VECTOR_EACH (each, &recorder.recordings)
        if (!request->name && each->running && (!recording || each->first_chunk < recording->first_chunk))
            recording = each;
    if (!recording || !recording->running)
        return fail(text, "No recording is running. Use JFR.start to start one.");
    Buffer done = {0};
    uint64_t first =
        repository_first_within(recording->first_chunk, request->max_bytes, request->max_age_nanos);
    bool written = write_locked(recording, request->path ?: request->name ? NULL : ".", first, &done, text);
    if (written)
        buffer_printf(text, "Dumped%s", done.bytes);
    free(done.bytes);
    return written;
}

/* A recording that cannot be written goes on, so that it is not lost. */
static bool stop_locked(Request *request, Buffer *text)
{
    if (!request->name)
        return fail(text, "The argument 'name' is mandatory");
    Recording *recording = find_locked(request->name);
    if (!recording)
        return fail_to_find(text, request->name);
    seal_locked();
    Buffer done = {0};
    if (!recording->running || !(request->path || recording->request.path))
        buffer_printf(&done, " recording \"%s\".\n", recording->request.name);
    else if (!write_locked(recording, request->path, recording->first_chunk, &done, text))
        return false;
    buffer_printf(text, "Stopped%s", done.bytes);
    free(done.bytes);
    remove_locked(recording);
    return true;
}

static void describe_time(Buffer *text, const char *name, int64_t nanos)
{
    AUTO_FREE char *time = settings_time_text(nanos);
    if (nanos)
        buffer_printf(text, " %s=%s", name, time);
}

static void describe(const Recording *recording, bool verbose, Buffer *text)
{
    const Request *request = &recording->request;
    buffer_printf(text, "Recording %u: name=%s", recording->id, request->name);
    describe_time(text, "duration", request->duration_nanos);
    if (request->max_bytes) {
        buffer_printf(text, " maxsize=");
        describe_size(text, request->max_bytes);
    }
    describe_time(text, "maxage", request->max_age_nanos);
    buffer_printf(text, " (%s)\n", recording->running ? "running" : "delayed");
    for (JfrType type = JFR_FIRST_EVENT; verbose && type < JFR_TYPE_END; type++) {
        const EventSettings *event = &request->settings.events[type];
        if (!event->enabled)
            continue;
        buffer_printf(text, " %s", jfr_types[type].name);
        describe_time(text, "threshold", event->threshold_nanos);
        describe_time(text, "period", event->period_nanos);
        if (event->per_second)
            buffer_printf(text, " throttle=%d/s", (int)event->per_second);
        buffer_printf(text, "\n");
    }
}

static bool check_locked(Request *request, Buffer *text)
{
    const Recording *named = request->name ? find_locked(request->name) : NULL;
    if (request->name && !named)
        return fail_to_find(text, request->name);
    if (!recorder.recordings.count)
        buffer_printf(text, "No available recordings.\n\nUse jcmd %d JFR.start to start a recording.\n",
                      getpid());
    VECTOR_EACH (recording, &recorder.recordings)
        if (!named || recording == named)
            describe(recording, request->verbose, text);
    return true;
}

static bool perform(Thread *t, bool (*action_locked)(Request *request, Buffer *text),
                    const char *const *words, const char *allowed, Buffer *text)
{
    AUTO_FREE_REQUEST Request request;
    thread_enter_native(t);
    bool done = request_parse(&request, words, allowed, text);
    pthread_mutex_lock(&recorder.lock);
    done = done && action_locked(&request, text);
    pthread_mutex_unlock(&recorder.lock);
    thread_leave_native(t);
    return done;
}

static bool start_with_answer_locked(Request *request, Buffer *text)
{
    return start_locked(request, text, text);
}

static bool start_quietly_locked(Request *request, Buffer *text)
{
    return start_locked(request, NULL, text);
}

bool recorder_start(Thread *t, const char *const *words, Buffer *text)
{
    return perform(t, start_with_answer_locked, words, START_ARGUMENTS, text);
}

bool recorder_dump(Thread *t, const char *const *words, Buffer *text)
{
    return perform(t, dump_locked, words, DUMP_ARGUMENTS, text);
}

bool recorder_stop(Thread *t, const char *const *words, Buffer *text)
{
    return perform(t, stop_locked, words, STOP_ARGUMENTS, text);
}

bool recorder_check(Thread *t, const char *const *words, Buffer *text)
{
    return perform(t, check_locked, words, CHECK_ARGUMENTS, text);
}

/* Splits in place at the commas that are outside quotes, and drops the quotes. */
static bool start_from_option(Thread *t, char *text, Buffer *report)
{
    AUTO_FREE const char **words = xcalloc(strlen(text) + 1, sizeof *words);
    size_t count = 0;
    for (char *in = text; *in;) {
        char *out = in, quote = '\0';
        words[count] = out;
        for (; *in && (quote || *in != ','); in++) {
            if (quote ? *in == quote : (*in == '"' || *in == '\'') && out > words[count] && out[-1] == '=')
                quote = quote ? '\0' : *in;
            else
                *out++ = *in;
        }
        in += *in == ',';
        *out = '\0';
        count += out > words[count];
    }
    words[count] = NULL;
    return perform(t, start_quietly_locked, words, START_ARGUMENTS, report);
}

bool recorder_start_from_options(Thread *t)
{
    VECTOR_EACH (given, &tool_options.recordings) {
        Buffer report = {0};
        AUTO_FREE char *text = xstrdup(*given);
        bool started = start_from_option(t, text, &report);
        if (!started)
            embedder_print(stderr, "Invalid option -XX:StartFlightRecording=%s: ", *given);
        print_and_free(report);
        if (!started)
            return false;
    }
    return true;
}

void recorder_finish(Thread *t)
{
    if (!recorder.owner)
        return;
    thread_enter_native(t);
    end_all();
    thread_leave_native(t);
}
