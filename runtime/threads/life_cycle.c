#include "runtime/threads/life_cycle.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "gc/gc.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/objects/release.h"
#include "runtime/stacks/thread_record.h"
#include "runtime/threads/monitor.h"
#include "runtime/threads/parking_steps.h"
#include "runtime/threads/thread_control.h"
#include "runtime/threads/thread_events.h"
#include "runtime/threads/thread_index.h"
#include "runtime/threads/thread_list.h"

#define THREAD_CLASS "java/lang/Thread"
#define GROUP_CLASS "java/lang/ThreadGroup"
#define NORMAL_PRIORITY 5

ThreadListener *_Atomic thread_listener;

static RefSlot *system_group, *main_group;

static void create_roots(Thread *t, Thread *thread, Ref object)
{
    thread->life->object_root = gc_root_new(&t->mutator, object);
    thread->life->monitor_root = gc_root_new(&t->mutator, REF_NULL);
}

static void free_roots(Thread *t, Thread *thread)
{
    gc_root_free(&t->mutator, thread->life->object_root);
    gc_root_free(&t->mutator, thread->life->monitor_root);
}

/* Thread.isAlive is `eetop != 0`. */
static void set_eetop(Ref object, Thread *thread)
{
    atomic_store((Thread * _Atomic *)object_at(object, KNOWN_OFFSET(THREAD_CLASS, "eetop")), thread);
}

Thread *thread_attach(size_t stack_bytes)
{
    Thread *t = thread_record_new(stack_bytes);
    if (t) {
        thread_bind(t);
        create_roots(t, t, REF_NULL);
    }
    return t;
}

/* Runs a constructor of Thread. Without a name, the class library numbers the thread. */
static bool construct(Thread *t, Handle object, Handle group, const char *name)
{
    Method *constructor =
        name ? KNOWN_METHOD(t, THREAD_CLASS, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")
             : KNOWN_METHOD(t, THREAD_CLASS, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V");
    if (!constructor)
        return false;
    Ref text = name ? string_from_utf8(t, name) : REF_NULL;
    if (name && !text)
        return false;
    return engine_invoke(t, constructor, (Value[]){{.ref = *object}, {.ref = *group}, {.ref = text}}, NULL);
}

/* What Thread.start does for the threads that Java starts. */
static bool add_to_group(Thread *t, Handle object, Handle group)
{
    if (!release_has(FEATURE_GROUP_LISTS_THREADS))
        return true;
    Method *add = KNOWN_METHOD(t, GROUP_CLASS, "add", "(Ljava/lang/Thread;)V");
    return add && engine_invoke(t, add, (Value[]){{.ref = *group}, {.ref = *object}}, NULL);
}

static Ref allocate_thread_object(Thread *t)
{
    Class *class = KNOWN_CLASS(t, THREAD_CLASS);
    return class ? object_new(t, class) : REF_NULL;
}

/* The constructor takes the current thread for the new one's parent, so the object becomes current first. */
static bool create_own_object(Thread *t, const char *name, Handle group, bool daemon)
{
    t->object = allocate_thread_object(t);
    if (!t->object)
        return false;
    gc_root_set(&t->mutator, t->life->object_root, t->object);
    set_eetop(t->object, t);
    /* Where the field does not exist yet, the constructor knows that there is no parent to copy it from. */
    int32_t *priority = release_thread_field(t->object, THREAD_FIELD_PRIORITY);
    if (priority)
        *priority = NORMAL_PRIORITY;
    if (!construct(t, &t->object, group, name)) {
        set_eetop(t->object, NULL);
        t->object = REF_NULL;
        return false;
    }
    THREAD_FIELD(bool, t->object, DAEMON) = daemon; /* The constructor clears it. */
    thread_set_status(t, STATUS_RUNNABLE);
    thread_list_add(t, daemon, false);
    return true;
}

bool thread_create_object(Thread *t, const char *name, Handle group, bool daemon)
{
    HANDLE_SCOPE(t);
    if (!group || !*group)
        group = handle_new(t, gc_load(main_group));
    if (!create_own_object(t, name, group, daemon) || !add_to_group(t, &t->object, group))
        return false;
    agents_thread_started(t);
    return true;
}

Ref thread_system_group(void)
{
    return gc_load(system_group);
}

bool threads_create_main(Thread *t)
{
    HANDLE_SCOPE(t);
    Method *system_constructor = KNOWN_METHOD(t, GROUP_CLASS, "<init>", "()V");
    if (!system_constructor)
        return false;
    Method *constructor = release_prepare_upcall(t, UPCALL_NEW_THREAD_GROUP);
    Handle system = handle_new(t, object_new(t, system_constructor->holder));
    if (!*system || !engine_invoke(t, system_constructor, &(Value){.ref = *system}, NULL))
        return false;
    Handle group = handle_new(t, object_new(t, constructor->holder));
    Ref name = *group ? string_intern_utf8(t, "main", 4) : REF_NULL;
    if (!name || !release_upcall(t, UPCALL_NEW_THREAD_GROUP,
                                 (Value[]){{.ref = *group}, {0}, {.ref = *system}, {.ref = name}}, NULL))
        return false;
    system_group = gc_root_new(&t->mutator, *system);
    main_group = gc_root_new(&t->mutator, *group);
    /* System.initPhase1 adds it to its group. */
    return create_own_object(t, "main", group, false);
}

/* Nobody is left to hear of an exception from these last steps, apart from stderr. */
static void dispatch_uncaught_exception(Thread *t)
{
    HANDLE_SCOPE(t);
    Handle exception = handle_new(t, exception_take(t));
    Method *dispatch = KNOWN_METHOD(t, THREAD_CLASS, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V");
    if (engine_invoke(t, dispatch, (Value[]){{.ref = t->object}, {.ref = *exception}}, NULL))
        return;
    AUTO_FREE char *name = string_to_utf8(object_get_ref(t->object, KNOWN_OFFSET(THREAD_CLASS, "name")));
    fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
            class_external_name(object_class(exception_take(t))), name);
}

static void end_object(Thread *t)
{
    if (t->exception)
        dispatch_uncaught_exception(t);
    if (!engine_invoke(t, KNOWN_METHOD(t, THREAD_CLASS, "exit", "()V"), &(Value){.ref = t->object}, NULL))
        exception_take(t);
    agents_thread_ending(t);
    monitor_exit_all(t);

    /* Thread.join waits on the object until it is no longer alive, and by then it must not be counted. */
    monitor_enter(t, t->object);
    thread_set_status(t, STATUS_TERMINATED);
    set_eetop(t->object, NULL);
    thread_list_remove(t);
    if (!monitor_notify(t, t->object, true) || !monitor_exit(t, t->object))
        fatal("an ending thread lost its own lock");
}

void thread_detach(Thread *t)
{
    if (t->object)
        end_object(t);
    thread_forget_requests(t);
    free_roots(t, t);
    thread_unbind(t);
    thread_record_free(t);
}

static void *thread_main(void *argument)
{
    Thread *t = argument;
    pthread_setname_np(pthread_self(), t->life->name);
    thread_bind(t);
    t->object = gc_load(t->life->object_root);
    if (t->object) {
        thread_index_note_begun(t);
        thread_list_note_started();
        agents_thread_started(t);
    }
    thread_event_end(t, (ThreadEvent){THREAD_STARTED, thread_event_begin()});
    t->life->body(t);
    thread_event_end(t, (ThreadEvent){THREAD_ENDING, thread_event_begin()});
    thread_detach(t);
    return NULL;
}

static bool create_pthread(Thread *thread)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, thread->life->stack_bytes + NATIVE_STACK_MARGIN_BYTES);
    pthread_t id;
    int error = pthread_create(&id, &attributes, thread_main, thread);
    pthread_attr_destroy(&attributes);
    return error == 0;
}

/* `object` may be null. Does not collect, so the new thread is never seen half made. */
static bool launch(Thread *t, Ref object, size_t stack_bytes, const char *name, void (*body)(Thread *))
{
    Thread *thread = thread_record_new(stack_bytes);
    if (!thread)
        return false;
    thread->life->body = body;
    snprintf(thread->life->name, sizeof thread->life->name, "%s", name);
    create_roots(t, thread, object);
    if (object) {
        set_eetop(object, thread);
        thread_set_status(thread, STATUS_RUNNABLE);
        thread_list_add(thread, THREAD_FIELD(bool, object, DAEMON), true);
    }
    if (create_pthread(thread))
        return true;

    if (object) {
        set_eetop(object, NULL);
        thread_set_status(thread, STATUS_NEW);
        thread_list_remove(thread);
        thread_list_note_started();
    }
    free_roots(t, thread);
    thread_record_free(thread);
    return false;
}

static bool throw_cannot_start(Thread *t)
{
    return throw_out_of_memory(
        t, "unable to create native thread: possibly out of memory or process/resource limits reached");
}

static void call_run(Thread *t)
{
    if (thread_is_stillborn(t))
        return;
    Method *declared = KNOWN_METHOD(t, THREAD_CLASS, "run", "()V");
    Method *run = object_class(t->object)->vtable[declared->vtable_index];
    /* An exception stays pending for thread_detach. */
    __attribute__((unused)) bool returned = engine_invoke(t, run, &(Value){.ref = t->object}, NULL);
}

bool thread_start(Thread *t, Handle object)
{
    return thread_start_running(t, object, call_run);
}

bool thread_start_running(Thread *t, Handle object, void (*body)(Thread *))
{
    if (THREAD_FIELD(int32_t, *object, STATUS) != STATUS_NEW)
        return throw_new(t, "java/lang/IllegalThreadStateException", NULL);
    int64_t stack_bytes = THREAD_FIELD(int64_t, *object, STACK_SIZE);
    AUTO_FREE char *name = string_to_utf8(object_get_ref(*object, KNOWN_OFFSET(THREAD_CLASS, "name")));
    return launch(t, *object, stack_bytes > 0 ? (size_t)stack_bytes : 0, name, body) || throw_cannot_start(t);
}

bool thread_start_service(Thread *t, const char *name, bool visible, void (*body)(Thread *))
{
    HANDLE_SCOPE(t);
    Handle object = handle_new(t, REF_NULL);
    if (visible) {
        Handle group = handle_new(t, gc_load(system_group));
        *object = allocate_thread_object(t);
        if (!*object || !construct(t, object, group, name) || !add_to_group(t, object, group))
            return false;
        THREAD_FIELD(bool, *object, DAEMON) = true;
    }
    return launch(t, *object, 0, name, body) || throw_cannot_start(t);
}
