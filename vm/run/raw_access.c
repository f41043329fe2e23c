#include "vm/run/raw_access.h"

#include <setjmp.h>
#include <signal.h>

#include "runtime/classes/code.h"
#include "runtime/objects/exception.h"
#include "vm/code/upcalls.h"
#include "vm/pack/pack_file.h"
#include "vm/run/run.h"
#include "vm/run/unwind.h"

/* Of the innermost run of the engine on this pthread. */
static _Thread_local sigjmp_buf *landing;

/* Set while a pack's function calls a leaf. */
static _Thread_local sigjmp_buf *leaf_landing;

Value raw_access_call_leaf(Leaf leaf, Value a, Value b, Value c, Value d, Value e, Value f)
{
    sigjmp_buf here;
    if (sigsetjmp(here, false)) {
        leaf_landing = NULL;
        return (Value){LEAF_DECLINED};
    }
    leaf_landing = &here;
    Value result = leaf(a, b, c, d, e, f);
    leaf_landing = NULL;
    return result;
}

void raw_access_run_engine(Thread *t)
{
    sigjmp_buf here;
    sigjmp_buf *outer = landing;
    Ref *handles = t->handles.top;
    if (sigsetjmp(here, false)) {
        t->handles.top = handles;
        throw_new(t, "java/lang/InternalError", "a fault occurred in an unsafe memory access operation");
        unwind(t);
    }
    landing = &here;
    engine_run(t);
    landing = outer;
}

/* The saved pc is either current, or older than the running handler. Other handlers touch only the VM's own
 * memory, so in that case nothing has raised SIGBUS. */
static bool is_in_raw_access(const Thread *t)
{
    if (!t || !t->pc || !gc_is_running(&t->mutator))
        return false;
    const Code *code = code_at(t->pc);
    if (code->method && code->method->access & ACC_NATIVE && library_is_raw_accessor(code->method))
        return true;
    return op_has(code_site_at(code, t->pc)->op, OP_RAW);
}

bool raw_access_recover(void *signal_context)
{
    if (pack && pack->recover(signal_context))
        return true;
    if (!leaf_landing && !is_in_raw_access(thread_current()))
        return false;
    sigset_t bus;
    sigemptyset(&bus);
    sigaddset(&bus, SIGBUS);
    pthread_sigmask(SIG_UNBLOCK, &bus, NULL);
    siglongjmp(*(leaf_landing ?: landing), 1);
}
