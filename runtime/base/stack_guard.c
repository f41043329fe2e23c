#include "runtime/base/stack_guard.h"

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "gc/compiler.h"

static _Thread_local void *guard_page;
static _Thread_local bool has_signal_stack;

/* The JDK's launcher starts the main thread without one. The process's first thread has the kernel's. */
static void add_guard_page(const pthread_attr_t *attributes)
{
    void *low;
    size_t size_bytes, guard_bytes, page_bytes = (size_t)getpagesize();
    pthread_attr_getguardsize(attributes, &guard_bytes);
    if (guard_bytes > 0 || gettid() == getpid())
        return;
    pthread_attr_getstack(attributes, &low, &size_bytes);
    void *page = (void *)ALIGN_UP((uintptr_t)low, page_bytes);
    if ((uintptr_t)page + 2 * page_bytes < (uintptr_t)__builtin_frame_address(0) &&
        mprotect(page, page_bytes, PROT_NONE) == 0)
        guard_page = page;
}

void stack_guard_install(const pthread_attr_t *attributes, void *signal_stack)
{
    add_guard_page(attributes);
    stack_t previous;
    if (sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = SIGNAL_STACK_BYTES}, &previous) != 0)
        return;
    has_signal_stack = previous.ss_flags & SS_DISABLE;
    if (!has_signal_stack)
        sigaltstack(&previous, NULL);
}

void stack_guard_remove(void)
{
    if (guard_page)
        mprotect(guard_page, (size_t)getpagesize(), PROT_READ | PROT_WRITE);
    if (has_signal_stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    guard_page = NULL;
    has_signal_stack = false;
}
