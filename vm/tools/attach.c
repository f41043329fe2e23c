/* A tool creates .attach_pid<pid> and sends SIGQUIT, then waits for /tmp/.java_pid<pid> to appear. Each
 * connection carries one request: five NUL-terminated strings, which are the protocol's version, an operation
 * and three arguments. The reply is a line with a status, then text. One thread serves them in turn. */
#include "vm/tools/attach.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "runtime/objects/exception.h"
#include "runtime/options/options.h"
#include "runtime/options/tool_options.h"
#include "runtime/threads/life_cycle.h"
#include "vm/process/perf_file.h"
#include "vm/tools/attach_operations.h"

#define REQUEST_STRINGS (2 + ATTACH_ARGUMENTS)
#define MAX_REQUEST_BYTES 65536
#define REQUEST_TIMEOUT_SECONDS 10
#define RETRY_MICROSECONDS 100000

enum {
    STATUS_DONE = 0,
    STATUS_FAILED = -1,
    STATUS_BAD_VERSION = 101,
};

static char socket_path[64];
/* Signals are served before the VM can serve tools. Each side sets its flag and then reads the other's. */
static _Atomic bool ready, asked;
/* Guards the socket's name, and the rest. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* The number stays the same for as long as a thread serves it. */
static int listener = -1;
static bool withdrawn;

static void reply(int connection, int status, const char *text)
{
    AUTO_FREE char *message = xasprintf("%d\n%s", status, text ?: "");
    for (size_t sent = 0, length = strlen(message); sent < length;) {
        ssize_t count = send(connection, message + sent, length - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return;
        sent += count > 0 ? (size_t)count : 0;
    }
}

/* Points `strings` into `bytes`, and returns whether all of them came. */
static bool read_request(int connection, char *bytes, const char **strings)
{
    struct timeval patience = {REQUEST_TIMEOUT_SECONDS};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    size_t length = 0, start = 0;
    for (unsigned found = 0; found < REQUEST_STRINGS;) {
        if (memchr(bytes + start, '\0', length - start)) {
            strings[found++] = bytes + start;
            start += strlen(bytes + start) + 1;
            continue;
        }
        ssize_t count = TEMP_FAILURE_RETRY(read(connection, bytes + length, MAX_REQUEST_BYTES - length));
        if (count <= 0)
            return false;
        length += (size_t)count;
    }
    return true;
}

static bool is_from_own_user_or_root(int connection)
{
    struct ucred peer;
    socklen_t size_bytes = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size_bytes) == 0 &&
           (peer.uid == geteuid() || peer.uid == 0);
}

/* In native state. */
static void serve(Thread *t, int connection)
{
    AUTO_FREE char *bytes = xmalloc(MAX_REQUEST_BYTES);
    const char *strings[REQUEST_STRINGS];
    /* The socket's mode keeps out all but root. Even a refusal waits for the request, or the tool would see a
     * reset connection. */
    if (!read_request(connection, bytes, strings)) {
        reply(connection, STATUS_FAILED, "The request is incomplete or too long\n");
    } else if (!is_from_own_user_or_root(connection)) {
        reply(connection, STATUS_FAILED, "Only the user who runs this process, and root, can attach to it\n");
    } else if (strcmp(strings[0], "1") != 0) {
        reply(connection, STATUS_BAD_VERSION, NULL);
    } else {
        Buffer text = {0};
        thread_leave_native(t);
        bool done = attach_perform(t, strings[1], &strings[2], &text);
        thread_enter_native(t);
        reply(connection, done ? STATUS_DONE : STATUS_FAILED, text.bytes);
        free(text.bytes);
    }
}

static void run_listener(Thread *t)
{
    thread_enter_native(t);
    for (;;) {
        int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (connection < 0) {
            usleep(RETRY_MICROSECONDS); /* The program may have used up its descriptors. */
            continue;
        }
        serve(t, connection);
        close(connection);
    }
}

/* The socket gets its name only when it is private and listening. Returns -1 with errno set. */
static int create_socket(void)
{
    struct sockaddr_un draft = {.sun_family = AF_UNIX};
    (void)snprintf(draft.sun_path, sizeof draft.sun_path, "%s.tmp", socket_path);
    unlink(draft.sun_path);
    int created = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (created < 0)
        return -1;
    /* Tools check the group too, which a folder may have imposed. */
    if (fchmod(created, 0600) == 0 && bind(created, (struct sockaddr *)&draft, sizeof draft) == 0 &&
        lchown(draft.sun_path, geteuid(), getegid()) == 0 && listen(created, SOMAXCONN) == 0 &&
        rename(draft.sun_path, socket_path) == 0)
        return created;
    int error = errno;
    unlink(draft.sun_path);
    close(created);
    errno = error;
    return -1;
}

/* For a socket whose name was deleted, as cleaners of /tmp do. Shutting the old one wakes the thread. */
static void replace_listener_locked(int created)
{
    int old = fcntl(listener, F_DUPFD_CLOEXEC, 0);
    dup3(created, listener, O_CLOEXEC);
    close(created);
    if (old >= 0) {
        shutdown(old, SHUT_RDWR);
        close(old);
    }
}

/* Returns whether there is a new listener that no thread serves. */
static bool open_listener_locked(void)
{
    if (withdrawn || (listener >= 0 && access(socket_path, F_OK) == 0))
        return false;
    int created = create_socket();
    if (created < 0)
        (void)fprintf(stderr, "Warning: cannot listen for tools at %s: %s\n", socket_path, strerror(errno));
    else if (listener >= 0)
        replace_listener_locked(created);
    else
        listener = created;
    return created >= 0 && listener == created;
}

/* A full heap has no room for a java.lang.Thread, and that is when a dump is wanted most. */
static bool start_thread(Thread *t)
{
    for (int visible = true; visible >= false; visible--) {
        if (thread_start_service(t, "Attach Listener", visible, run_listener))
            return true;
        exception_take(t);
    }
    return false;
}

static void start_listening(Thread *t)
{
    thread_enter_native(t);
    pthread_mutex_lock(&lock);
    bool needs_thread = open_listener_locked();
    pthread_mutex_unlock(&lock);
    thread_leave_native(t);
    if (!needs_thread || start_thread(t))
        return;
    (void)fputs("Warning: cannot start the thread that listens for tools\n", stderr);
    pthread_mutex_lock(&lock);
    unlink(socket_path);
    close(listener);
    listener = -1;
    pthread_mutex_unlock(&lock);
}

void attach_init(Thread *t)
{
    (void)snprintf(socket_path, sizeof socket_path, TOOLS_FOLDER "/.java_pid%d", getpid());
    /* A tool that finds the socket of a dead process with this id sends no signal. */
    unlink(socket_path);
    ready = true;
    if (!tool_options.attach_disabled && (asked || tool_options.attach_at_start || options.reduce_signals))
        start_listening(t);
}

static bool is_asked_in(const char *folder)
{
    AUTO_FREE char *path = xasprintf("%s/.attach_pid%d", folder, getpid());
    struct stat status;
    return lstat(path, &status) == 0 && (status.st_uid == geteuid() || status.st_uid == 0);
}

bool attach_listen_if_asked(Thread *t)
{
    if (tool_options.attach_disabled || !(is_asked_in(".") || is_asked_in(TOOLS_FOLDER)))
        return false;
    asked = true;
    if (!ready)
        return true;
    /* With the socket in place no tool needs a signal, so the file is one that a tool left behind. */
    if (access(socket_path, F_OK) == 0)
        return false;
    start_listening(t);
    return true;
}

void attach_withdraw(void)
{
    pthread_mutex_lock(&lock);
    if (listener >= 0 && !withdrawn)
        unlink(socket_path);
    withdrawn = true;
    pthread_mutex_unlock(&lock);
}
