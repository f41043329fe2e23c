/* java.lang.Throwable, NullPointerException and StackTraceElement: what a backtrace tells. */
#include "vm/jdk/stack/stack_trace.h"

#include <string.h>

#include "loader/redefine/versions.h"
#include "loader/registry/loaders.h"
#include "loader/registry/module_graph.h"
#include "runtime/frames/backtrace.h"
#include "runtime/objects/exception.h"
#include "runtime/objects/jstring.h"
#include "runtime/objects/upcalls.h"
#include "runtime/options/options.h"
#include "runtime/stacks/handle.h"
#include "vm/jdk/reflect/reflection.h"
#include "vm/jdk/stack/null_message.h"
#include "vm/jdk/stack/stack_walker.h"
#include "vm/native/builtin.h"

#define ELEMENT "java/lang/StackTraceElement"
#define THROWABLE "java/lang/Throwable"
#define FRAME_INFO "java/lang/StackFrameInfo"

static Ref loader_name(Thread *t, const Class *class)
{
    Ref loader = loader_object(t, class->loader);
    return loader ? object_get_ref(loader, KNOWN_OFFSET("java/lang/ClassLoader", "name")) : REF_NULL;
}

static Ref intern_optional(Thread *t, const char *text)
{
    return text ? string_intern_utf8(t, text, strlen(text)) : REF_NULL;
}

/* `count` is what redefinition_count was when the frame was seen. If its body has been freed since, it has
 * neither a line nor a file. */
static bool fill_element(Thread *t, Handle element, const Method *method, uint32_t bci, uint32_t count)
{
    HANDLE_SCOPE(t);
    const Class *class = method->holder;
    const Method *body = version_method_then(t, method, count);
    const Symbol *file = body ? class_source_file(method_version(body)) : NULL;
    OBJECT_FIELD(int32_t, *element, KNOWN_OFFSET(ELEMENT, "lineNumber")) =
        body ? method_line_number(body, bci) : -1;
    return reflect_store(t, element, KNOWN_OFFSET(ELEMENT, "declaringClassObject"), class->mirror) &&
           reflect_store(t, element, KNOWN_OFFSET(ELEMENT, "declaringClass"), reflect_class_name(t, class)) &&
           reflect_store(t, element, KNOWN_OFFSET(ELEMENT, "methodName"), reflect_intern(t, method->name)) &&
           reflect_store(t, element, KNOWN_OFFSET(ELEMENT, "fileName"), reflect_intern(t, file)) &&
           reflect_store(t, element, KNOWN_OFFSET(ELEMENT, "classLoaderName"), loader_name(t, class)) &&
           reflect_store(t, element, KNOWN_OFFSET(ELEMENT, "moduleName"),
                         intern_optional(t, module_name_of(class))) &&
           reflect_store(t, element, KNOWN_OFFSET(ELEMENT, "moduleVersion"),
                         intern_optional(t, module_version_of(class)));
}

Ref stack_trace_element_new(Thread *t, Method *method, uint32_t bci)
{
    HANDLE_SCOPE(t);
    Handle element = handle_new(t, reflect_new_object(t, KNOWN_CLASS(t, ELEMENT)));
    return *element && fill_element(t, element, method, bci, redefinition_count) ? *element : REF_NULL;
}

static Ref throwable_backtrace(Ref throwable)
{
    return object_get_ref(throwable, KNOWN_OFFSET(THROWABLE, "backtrace"));
}

static int32_t throwable_depth(Ref throwable)
{
    return OBJECT_FIELD(int32_t, throwable, KNOWN_OFFSET(THROWABLE, "depth"));
}

BUILTIN(fill_in_stack_trace)
{
    backtrace_fill(t, &args[0].ref);
    result->ref = args[0].ref;
    return true;
}

static bool fill_elements(Thread *t, Handle elements, Handle backtrace, int32_t depth)
{
    if (!*backtrace && depth > 0)
        return throw_null_pointer(t);
    if (array_length(*elements) != depth || depth > backtrace_depth(*backtrace))
        return throw_new(t, "java/lang/IndexOutOfBoundsException", NULL);
    Handle element = handle_new(t, REF_NULL);
    for (int32_t i = 0; i < depth; i++) {
        BacktraceFrame frame = backtrace_frame(*backtrace, i);
        *element = array_get_ref(*elements, i);
        if (!fill_element(t, element, frame.method, frame.bci, backtrace_redefinition_count(*backtrace)))
            return false;
    }
    return true;
}

/* (StackTraceElement[] elements, Throwable throwable) */
BUILTIN(init_elements_from_throwable)
{
    return fill_elements(t, &args[0].ref, handle_new(t, throwable_backtrace(args[1].ref)),
                         throwable_depth(args[1].ref));
}

/* (StackTraceElement[] elements, Object backtrace, int depth) */
BUILTIN(init_elements_from_backtrace)
{
    return fill_elements(t, &args[0].ref, &args[1].ref, args[2].i);
}

/* (StackTraceElement element, StackFrameInfo frame) */
BUILTIN(init_element)
{
    Ref frame = args[1].ref;
    return fill_element(t, &args[0].ref, frame_info_method(frame),
                        OBJECT_FIELD(uint32_t, frame, KNOWN_OFFSET(FRAME_INFO, "bci")),
                        OBJECT_FIELD(uint32_t, frame, KNOWN_OFFSET(FRAME_INFO, "vmRedefinitionCount")));
}

BUILTIN(get_extended_npe_message)
{
    Ref backtrace = throwable_backtrace(args[0].ref);
    if (!options.helpful_npe_messages || backtrace_depth(backtrace) == 0 ||
        backtrace_top_is_hidden(backtrace))
        return reflect_return(t, result, REF_NULL);
    BacktraceFrame top = backtrace_frame(backtrace, 0);
    const Method *body = version_method_then(t, top.method, backtrace_redefinition_count(backtrace));
    AUTO_FREE char *message = body ? null_message(body, top.bci) : NULL;
    return reflect_return(t, result, message ? string_from_utf8(t, message) : REF_NULL);
}

const BuiltinEntry stack_trace_builtins[] = {
    {THROWABLE, "fillInStackTrace", NULL, fill_in_stack_trace},
    {ELEMENT, "initStackTraceElements", "([L" ELEMENT ";L" THROWABLE ";)V", init_elements_from_throwable},
    {ELEMENT, "initStackTraceElements", "([L" ELEMENT ";Ljava/lang/Object;I)V", init_elements_from_backtrace},
    {ELEMENT, "initStackTraceElement", NULL, init_element},
    {"java/lang/NullPointerException", "getExtendedNPEMessage", NULL, get_extended_npe_message},
    {NULL},
};
