#include "vm/jvmti/events.h"

#include "runtime/objects/exception.h"
#include "runtime/stacks/handle.h"
#include "runtime/threads/thread_control.h"
#include "runtime/threads/thread_list.h"
#include "runtime/upcalls.h"
#include "vm/jvmti/heap_events.h"
#include "vm/jvmti/subject.h"

/* Every environment's enabled_events, together. Changed under the lock. */
static _Atomic uint64_t enabled_for_all;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* These are sent whatever the thread is doing. The others are not while it takes up or leaves a virtual one.
 */
#define CLASS_EVENTS (EVENT_BIT(JVMTI_EVENT_CLASS_LOAD) | EVENT_BIT(JVMTI_EVENT_CLASS_PREPARE))
/* These cannot be enabled for one thread. */
#define GLOBAL_EVENTS                                                                                     \
    (EVENT_BIT(JVMTI_EVENT_VM_START) | EVENT_BIT(JVMTI_EVENT_VM_INIT) | EVENT_BIT(JVMTI_EVENT_VM_DEATH) | \
     EVENT_BIT(JVMTI_EVENT_THREAD_START) | EVENT_BIT(EVENT_VIRTUAL_THREAD_START) |                        \
     EVENT_BIT(JVMTI_EVENT_COMPILED_METHOD_LOAD) | EVENT_BIT(JVMTI_EVENT_COMPILED_METHOD_UNLOAD) |        \
     EVENT_BIT(JVMTI_EVENT_DYNAMIC_CODE_GENERATED) | EVENT_BIT(JVMTI_EVENT_DATA_DUMP_REQUEST))
/* These are sent before the live phase too. */
#define EARLY_EVENTS (CLASS_EVENTS | EVENT_BIT(JVMTI_EVENT_THREAD_START) | EVENT_BIT(JVMTI_EVENT_THREAD_END))

/* The callbacks lie in the order of the events' numbers. */
JVMTI_FUNCTION(SetEventCallbacks, const jvmtiEventCallbacks *callbacks, jint size_bytes)
{
    JVMTI_REQUIRE(size_bytes >= 0, ILLEGAL_ARGUMENT);
    Environment *environment = environment_of(env);
    size_t given = callbacks ? (size_t)size_bytes / sizeof(void *) : 0;
    for (size_t i = 0; i < COUNT_OF(environment->callbacks); i++)
        environment->callbacks[i] = i < given ? ((void *const *)callbacks)[i] : NULL;
    return JVMTI_ERROR_NONE;
}

/* 1 or 0 for whether the environment has the capability that the event needs; -1 if there is no such event.
 */
static int may_enable(const Environment *environment, jvmtiEvent event)
{
    const jvmtiCapabilities *has = &environment->capabilities;
    switch ((int)event) {
    case JVMTI_EVENT_VM_INIT ... JVMTI_EVENT_VM_START:
    case JVMTI_EVENT_DYNAMIC_CODE_GENERATED:
    case JVMTI_EVENT_DATA_DUMP_REQUEST:
        return true;
    case JVMTI_EVENT_EXCEPTION ... JVMTI_EVENT_EXCEPTION_CATCH:
        return has->can_generate_exception_events;
    case JVMTI_EVENT_SINGLE_STEP:
        return has->can_generate_single_step_events;
    case JVMTI_EVENT_FRAME_POP:
        return has->can_generate_frame_pop_events;
    case JVMTI_EVENT_BREAKPOINT:
        return has->can_generate_breakpoint_events;
    case JVMTI_EVENT_FIELD_ACCESS:
        return has->can_generate_field_access_events;
    case JVMTI_EVENT_FIELD_MODIFICATION:
        return has->can_generate_field_modification_events;
    case JVMTI_EVENT_METHOD_ENTRY:
        return has->can_generate_method_entry_events;
    case JVMTI_EVENT_METHOD_EXIT:
        return has->can_generate_method_exit_events;
    case JVMTI_EVENT_NATIVE_METHOD_BIND:
        return has->can_generate_native_method_bind_events;
    case JVMTI_EVENT_COMPILED_METHOD_LOAD ... JVMTI_EVENT_COMPILED_METHOD_UNLOAD:
        return has->can_generate_compiled_method_load_events;
    case JVMTI_EVENT_MONITOR_WAIT ... JVMTI_EVENT_MONITOR_CONTENDED_ENTERED:
        return has->can_generate_monitor_events;
    case JVMTI_EVENT_RESOURCE_EXHAUSTED:
        return has->can_generate_resource_exhaustion_heap_events;
    case JVMTI_EVENT_GARBAGE_COLLECTION_START ... JVMTI_EVENT_GARBAGE_COLLECTION_FINISH:
        return has->can_generate_garbage_collection_events;
    case JVMTI_EVENT_OBJECT_FREE:
        return has->can_generate_object_free_events;
    case JVMTI_EVENT_VM_OBJECT_ALLOC:
        return has->can_generate_vm_object_alloc_events;
    case JVMTI_EVENT_SAMPLED_OBJECT_ALLOC:
        return has->can_generate_sampled_object_alloc_events;
    case EVENT_VIRTUAL_THREAD_START ... EVENT_VIRTUAL_THREAD_END:
        return environment_knows_virtual_threads(environment);
    default:
        return -1;
    }
}

static void set_enabled(Environment *environment, uint64_t events, bool enabled)
{
    pthread_mutex_lock(&lock);
    if (enabled)
        environment->enabled_events |= events;
    else
        environment->enabled_events &= ~events;
    uint64_t all = 0;
    FOR_EACH_ENVIRONMENT (other)
        all |= other->enabled_events;
    enabled_for_all = all;
    pthread_mutex_unlock(&lock);
}

void events_disable_all(Environment *environment)
{
    set_enabled(environment, UINT64_MAX, false);
    for (size_t i = 0; i < COUNT_OF(environment->callbacks); i++)
        environment->callbacks[i] = NULL;
}

static jvmtiError set_enabled_for_thread(Environment *environment, jvmtiEvent event, jthread thread,
                                         bool enabled)
{
    JVMTI_ENTER();
    HOLD_SUBJECT(subject, thread, HOLD_TO_CHANGE);
    JVMTI_REQUIRE(!(EVENT_BIT(event) & GLOBAL_EVENTS), ILLEGAL_ARGUMENT);
    JVMTI_CHECK(subject_check_watchable(&subject));
    watch_set_enabled(subject_watch(&subject), environment, EVENT_BIT(event), enabled);
    subject_refresh(&subject);
    heap_events_note_change(event, true);
    return JVMTI_ERROR_NONE;
}

static jvmtiError refresh_all_threads(void)
{
    JVMTI_ENTER();
    threads_stop(t);
    watches_refresh_all();
    gc_world_resume(&t->mutator);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(SetEventNotificationMode, jvmtiEventMode mode, jvmtiEvent event, jthread thread, ...)
{
    Environment *environment = environment_of(env);
    JVMTI_REQUIRE(may_enable(environment, event) >= 0, INVALID_EVENT_TYPE);
    JVMTI_REQUIRE(mode == JVMTI_ENABLE || mode == JVMTI_DISABLE, ILLEGAL_ARGUMENT);
    bool enabled = mode == JVMTI_ENABLE;
    JVMTI_REQUIRE(!enabled || may_enable(environment, event), MUST_POSSESS_CAPABILITY);
    if (thread)
        return set_enabled_for_thread(environment, event, thread, enabled);
    set_enabled(environment, EVENT_BIT(event), enabled);
    heap_events_note_change(event, false);
    bool changes_threads = enabled && EVENT_BIT(event) & FOLLOWED_EVENTS && jvmti_phase == JVMTI_PHASE_LIVE;
    return changes_threads ? refresh_all_threads() : JVMTI_ERROR_NONE;
}

/* Weft generates no code, so there is none to report. */
JVMTI_FUNCTION(GenerateEvents, jvmtiEvent event)
{
    JVMTI_REQUIRE(event == JVMTI_EVENT_COMPILED_METHOD_LOAD || event == JVMTI_EVENT_DYNAMIC_CODE_GENERATED,
                  ILLEGAL_ARGUMENT);
    JVMTI_REQUIRE(may_enable(environment_of(env), event), MUST_POSSESS_CAPABILITY);
    return JVMTI_ERROR_NONE;
}

uint64_t events_enabled(const Thread *thread)
{
    return enabled_for_all | (thread->watch ? thread->watch->events : 0);
}

bool event_is_wanted(const Thread *t, jvmtiEvent event)
{
    uint64_t bit = EVENT_BIT(event);
    return unlikely(events_enabled(t) & bit) && t->object &&
           (jvmti_phase == JVMTI_PHASE_LIVE || (jvmti_phase == JVMTI_PHASE_START && bit & EARLY_EVENTS)) &&
           (bit & CLASS_EVENTS || !thread_is_switching(t));
}

void *event_callback(const Environment *environment, const Thread *t, jvmtiEvent event)
{
    uint64_t events = environment->enabled_events | (t ? watch_enabled(t->watch, environment) : 0);
    return events & EVENT_BIT(event) ? environment->callbacks[EVENT_INDEX(event)] : NULL;
}

/* The frame has no method, so FindClass asks the system loader. */
void agent_call_begin(AgentCall *call, Thread *t)
{
    call->thread = t;
    call->handles_top = t->handles.top;
    call->pending = handle_new(t, exception_take(t));
    call->frame =
        (NativeFrame){.previous = t->native_stack.top, .base = t->handles.top, .kind = FRAME_OF_METHOD};
    t->native_stack.top = &call->frame;
    thread_enter_native(t);
}

void agent_call_end(AgentCall *call)
{
    Thread *t = call->thread;
    thread_leave_native(t);
    native_frames_unwind(t, call->frame.previous);
    t->exception = *call->pending;
    t->handles.top = call->handles_top;
}

jthread event_call_begin(AgentCall *call, Thread *t)
{
    Ref *top = t->handles.top;
    jthread thread = event_lend(t, thread_current_object(t));
    agent_call_begin(call, t);
    call->handles_top = top;
    return thread;
}

void event_call_end(AgentCall *call)
{
    agent_call_end(call);
    thread_pause(call->thread);
}

void events_post(Thread *t, jvmtiEvent event)
{
    bool names_thread = event != JVMTI_EVENT_VM_START && event != JVMTI_EVENT_VM_DEATH;
    FOR_EACH_ENVIRONMENT (environment) {
        jvmtiEventVMStart callback = (jvmtiEventVMStart)event_callback(environment, t, event);
        if (names_thread) {
            POST_EVENT_TO(environment, t, event, ThreadStart);
        } else if (callback) {
            CALLING_AGENT(t);
            callback(&environment->functions, jni_env(t));
        }
    }
}

static void post_class_event(Thread *t, jvmtiEvent event, const Class *class)
{
    if (!event_is_wanted(t, event))
        return;
    HANDLE_SCOPE(t);
    jclass mirror = event_lend(t, class->mirror);
    POST_EVENT(t, event, ClassLoad, mirror);
}

void agents_class_loaded(Thread *t, Class *class)
{
    post_class_event(t, JVMTI_EVENT_CLASS_LOAD, class);
}

void agents_class_linked(Thread *t, Class *class)
{
    post_class_event(t, JVMTI_EVENT_CLASS_PREPARE, class);
}

void agents_thread_started(Thread *t)
{
    if (likely(!jvmti_environments))
        return;
    watch_refresh(t);
    thread_pause(t);
    if (event_is_wanted(t, JVMTI_EVENT_THREAD_START))
        events_post(t, JVMTI_EVENT_THREAD_START);
}

void agents_thread_ending(Thread *t)
{
    if (event_is_wanted(t, JVMTI_EVENT_THREAD_END))
        events_post(t, JVMTI_EVENT_THREAD_END);
    watch_end(t);
}
