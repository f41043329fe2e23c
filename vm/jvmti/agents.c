#include "vm/jvmti/agents.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/known.h"
#include "runtime/options/options.h"
#include "vm/code/passes.h"
#include "vm/jdk/internal/system_module.h"
#include "vm/jvmti/environment.h"
#include "vm/jvmti/events.h"
#include "vm/jvmti/heap_events.h"
#include "vm/native/env.h"
#include "vm/native/upcalls.h"

typedef jint JNICALL AgentStart(JavaVM *vm, char *arguments, void *reserved);
typedef void JNICALL AgentEnd(JavaVM *vm);

/* A library that has been started. None is ever closed, and the list only grows at its head. */
typedef struct AgentLibrary {
    void *handle;
    const struct AgentLibrary *older;
} AgentLibrary;

static const AgentLibrary *_Atomic newest;

static void remember(void *handle)
{
    for (const AgentLibrary *library = newest; library; library = library->older)
        if (library->handle == handle)
            return;
    AgentLibrary *library = xmalloc(sizeof *library);
    *library = (AgentLibrary){handle, newest};
    newest = library;
}

void *agents_find_symbol(const char *name)
{
    void *function = NULL;
    for (const AgentLibrary *library = newest; library && !function; library = library->older)
        function = dlsym(library->handle, name);
    return function;
}

/* A name is looked for among the JDK's libraries, and then wherever the dynamic linker looks. */
static void *open_library(const AgentOption *agent)
{
    if (agent->is_path) {
        AUTO_FREE char *path = xasprintf("%s%s", strchr(agent->library, '/') ? "" : "./", agent->library);
        return dlopen(path, RTLD_LAZY);
    }
    AUTO_FREE char *path = xasprintf("%s/lib/lib%s.so", options.java_home, agent->library);
    return dlopen(access(path, F_OK) == 0 ? path : strrchr(path, '/') + 1, RTLD_LAZY);
}

/* Returns null, or the reason for not running it. An agent may keep its arguments, so they are never freed.
 */
static char *start_agent(const AgentOption *agent, const char *entry_name, jint *status)
{
    void *handle = open_library(agent);
    if (!handle)
        return xasprintf("Could not find agent library %s: %s", agent->library, dlerror());
    AgentStart *start = dlsym(handle, entry_name);
    if (!start)
        return xasprintf("Could not find %s function in the agent library: %s", entry_name, agent->library);
    remember(handle);
    static VECTOR(char *) kept;
    VECTOR_PUSH(&kept, agent->arguments ? xstrdup(agent->arguments) : NULL);
    *status = start(jni_java_vm(), kept.items[kept.count - 1], NULL);
    return NULL;
}

const char *agents_load(void)
{
    for (uint32_t i = 0; i < tool_options.agents.count; i++) {
        const AgentOption *agent = &tool_options.agents.items[i];
        jint status = JNI_OK;
        const char *problem = start_agent(agent, "Agent_OnLoad", &status);
        if (problem)
            return problem;
        if (status != JNI_OK)
            return xasprintf("Agent library failed to start: %s%s%s", agent->library,
                             agent->arguments ? "=" : "", agent->arguments ?: "");
    }
    jvmti_phase = JVMTI_PHASE_PRIMORDIAL;
    return NULL;
}

void agents_vm_started(Thread *t)
{
    jvmti_phase = JVMTI_PHASE_START;
    events_post(t, JVMTI_EVENT_VM_START);
}

/* A debugger can name only classes that are linked, and expects those of the VM's own exceptions to be. */
static void prepare_exception_classes(Thread *t)
{
    static const char *const names[] = {"java/lang/ArithmeticException",
                                        "java/lang/ArrayStoreException",
                                        "java/lang/ClassCastException",
                                        "java/lang/IllegalArgumentException",
                                        "java/lang/IllegalMonitorStateException",
                                        "java/lang/NullPointerException",
                                        "java/lang/StackOverflowError"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!known_initialized(t, loader_load_boot_class(t, symbol_from(names[i]))))
            exception_take(t);
}

void agents_vm_initialized(Thread *t)
{
    if (passes.debuggable)
        prepare_exception_classes(t);
    jvmti_phase = JVMTI_PHASE_LIVE;
    events_post(t, JVMTI_EVENT_VM_INIT);
    agents_thread_started(t);
}

void agents_dump_data(Thread *t)
{
    FOR_EACH_ENVIRONMENT (environment) {
        jvmtiEventDataDumpRequest callback = event_callback(environment, t, JVMTI_EVENT_DATA_DUMP_REQUEST);
        if (callback && jvmti_phase == JVMTI_PHASE_LIVE) {
            CALLING_AGENT(t);
            callback(&environment->functions);
        }
    }
}

void agents_vm_dying(Thread *t)
{
    static atomic_flag dying = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&dying))
        return;
    heap_events_flush(t);
    events_post(t, JVMTI_EVENT_VM_DEATH);
    jvmti_phase = JVMTI_PHASE_DEAD;
    for (const AgentLibrary *library = newest; library; library = library->older) {
        AgentEnd *end = dlsym(library->handle, "Agent_OnUnload");
        if (end) {
            CALLING_AGENT(t);
            end(jni_java_vm());
        }
    }
}

char *agents_attach(Thread *t, const AgentOption *agent, jint *status)
{
    if (!tool_options.dynamic_agents)
        return xstrdup("Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch "
                       "target VM.");
    if (jvmti_phase != JVMTI_PHASE_LIVE)
        return xstrdup("An agent cannot be loaded while the VM starts or ends");
    const char *problem = tool_options_check_agent(agent);
    if (problem)
        return xstrdup(problem);
    if (strcmp(agent->library, "instrument") == 0 && !system_module_load(t, "java.instrument"))
        return NULL;
    CALLING_AGENT(t);
    return start_agent(agent, "Agent_OnAttach", status);
}

bool agents_start_debugger(Thread *t, Buffer *text)
{
    /* It returns null, or the reason for failing. */
    const char *(*start)(JNIEnv *, jthread, const char **transport, const char **address,
                         jboolean *is_first) = agents_find_symbol("debugInit_startDebuggingViaCommand");
    const char *problem = "There is no debugger that can be started on request", *transport = NULL,
               *address = NULL;
    jboolean is_first = false;
    if (start) {
        AgentCall call;
        jthread thread = event_call_begin(&call, t);
        problem = start(jni_env(t), thread, &transport, &address, &is_first);
        agent_call_end(&call);
    }
    if (problem)
        buffer_printf(text, "%s", problem);
    else
        buffer_printf(text, "Debugging %s.\nTransport : %s\nAddress : %s\n",
                      is_first ? "has been started" : "is already active", transport ?: "#unknown",
                      address ?: "#unknown");
    return !problem;
}

/* libinstrument asks this since JDK 21. */
EXPORT jboolean JVM_PrintWarningAtDynamicAgentLoad(void)
{
    return tool_options.dynamic_agents && !tool_options.dynamic_agents_chosen;
}
