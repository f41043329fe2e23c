#include "vm/debug/frame_ends.h"

#include "runtime/threads/thread_list.h"
#include "vm/code/points.h"
#include "vm/debug/arming.h"
#include "vm/debug/frame.h"
#include "vm/debug/orders.h"

/* A null environment matches any. */
static AwaitedFrame *find(const Orders *orders, const Environment *environment, uint32_t height)
{
    for (uint32_t i = 0; orders && i < orders->awaited.count; i++) {
        AwaitedFrame *frame = &orders->awaited.items[i];
        if (frame->height == height && (!environment || frame->environment == environment))
            return frame;
    }
    return NULL;
}

static void remove_stopped(Watch *watch, AwaitedFrame *frame)
{
    frame->code->points->awaited_frames--;
    arming_update(frame->code);
    *frame = watch->orders->awaited.items[--watch->orders->awaited.count];
    orders_tidy(watch);
}

/* Removes a request for the top frame, and returns its environment, or null if there is none. */
static const Environment *take_request(Thread *t)
{
    if (!code_at(t->pc)->points->awaited_frames || !orders_of(t))
        return NULL;
    uint32_t height = frame_height(t);
    if (!find(orders_of(t), NULL, height))
        return NULL;
    threads_stop(t);
    AwaitedFrame *frame = find(orders_of(t), NULL, height);
    const Environment *environment = frame ? frame->environment : NULL;
    if (frame)
        remove_stopped(t->watch, frame);
    gc_world_resume(&t->mutator);
    return environment;
}

void frame_end_report(Thread *t, bool by_exception, Value result)
{
    const Code *code = code_at(t->pc);
    if (event_is_wanted(t, JVMTI_EVENT_METHOD_EXIT)) {
        HANDLE_SCOPE(t);
        BasicType type = by_exception ? TYPE_VOID : code->method->return_type;
        jvalue value = type == TYPE_REF    ? (jvalue){.l = event_lend(t, result.ref)}
                       : type == TYPE_VOID ? (jvalue){.j = 0}
                                           : (jvalue){.j = result.j};
        jmethodID method = jvmti_frame_method(t, code->method);
        POST_EVENT(t, JVMTI_EVENT_METHOD_EXIT, MethodExit, method, by_exception, value);
    }
    for (const Environment *environment; (environment = take_request(t));) {
        jmethodID method = jvmti_frame_method(t, code->method);
        if (event_is_wanted(t, JVMTI_EVENT_FRAME_POP))
            POST_EVENT_TO(environment, t, JVMTI_EVENT_FRAME_POP, FramePop, method, by_exception);
    }
}

void frame_end_forget(Thread *t)
{
    while (take_request(t))
        ;
}

/* A null environment matches any. */
static void remove_all_stopped(Watch *watch, const Environment *environment)
{
    for (uint32_t i = watch && watch->orders ? watch->orders->awaited.count : 0; i-- > 0;)
        if (!environment || watch->orders->awaited.items[i].environment == environment)
            remove_stopped(watch, &watch->orders->awaited.items[i]);
}

void frame_ends_forget_all(Thread *t)
{
    if (!orders_of(t))
        return;
    threads_stop(t);
    remove_all_stopped(t->watch, NULL);
    gc_world_resume(&t->mutator);
}

JVMTI_FUNCTION(NotifyFramePop, jthread thread, jint depth)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_generate_frame_pop_events);
    HOLD_SUBJECT(subject, thread, HOLD_EVERYONE);
    JVMTI_CHECK(subject_check_still(t, &subject));
    SourceFrame frame;
    JVMTI_CHECK(source_frame_find(&subject, depth, &frame));
    Orders *orders = orders_open(subject_watch(&subject));
    JVMTI_REQUIRE(!find(orders, environment_of(env), frame.height), DUPLICATE);
    VECTOR_PUSH(&orders->awaited, (AwaitedFrame){environment_of(env), frame.height, frame.code});
    frame.code->points->awaited_frames++;
    arming_update(frame.code);
    subject_refresh(&subject);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(ClearAllFramePops, jthread thread)
{
    JVMTI_ENTER();
    JVMTI_NEEDS(can_generate_frame_pop_events);
    HOLD_SUBJECT(subject, thread, HOLD_EVERYONE);
    JVMTI_CHECK(subject_check_still(t, &subject));
    remove_all_stopped(watch_find(subject.object), environment_of(env));
    return JVMTI_ERROR_NONE;
}
