/* A thread of its own asks the running threads to poll, and each then charges the interval to the code that
 * it is in. -Xprof's timers would not do: they tick too seldom to rank the methods of a short run. */
#include "vm/pack/accounts.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "runtime/threads/thread_list.h"
#include "vm/code/heat.h"
#include "vm/code/optimized.h"

#define LEAST_INTERVAL_NANOS 400000
/* Keeps the sampler's own share of a core small, however many threads there are. */
#define NANOS_FOR_A_THREAD 2000
/* A thread counts calls in one of this many intervals. */
#define INTERVALS_FOR_ONE_COUNTED 16
/* The account of freed code is kept only if it had this much use. */
#define CALLS_WORTH_KEEPING 100000

Accounts accounts = {PTHREAD_MUTEX_INITIALIZER};

static void request_sample(Thread *other, void *interval_nanos)
{
    if (!gc_is_running(&other->mutator))
        return;
    atomic_store_explicit(&other->sample_nanos, *(int64_t *)interval_nanos, memory_order_relaxed);
    gc_request_poll(&other->mutator);
}

static void *run_sampler(__attribute__((unused)) void *context)
{
    const int64_t second = 1000000000;
    for (;;) {
        int64_t interval_nanos = LEAST_INTERVAL_NANOS + NANOS_FOR_A_THREAD * (int64_t)thread_counts().live;
        nanosleep(&(struct timespec){interval_nanos / second, interval_nanos % second}, NULL);
        threads_visit_running_or_not(request_sample, &interval_nanos);
    }
    return NULL;
}

const char *accounts_init(void)
{
    if (!accounts_are_kept())
        return NULL;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t sampler;
    int error = pthread_create(&sampler, NULL, run_sampler, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error)
        return xasprintf("Cannot start the thread that samples for a pack: %s", strerror(error));
    pthread_setname_np(sampler, "Weft sampler");
    return NULL;
}

void accounts_take_sample(Thread *t)
{
    int64_t nanos = atomic_exchange_explicit(&t->sample_nanos, 0, memory_order_relaxed);
    if (!nanos)
        return;
    static _Thread_local unsigned samples;
    t->calls_weight =
        options.record_path && ++samples % INTERVALS_FOR_ONE_COUNTED == 0 ? INTERVALS_FOR_ONE_COUNTED : 0;
    const Code *code = t->pc ? code_at(t->pc) : NULL;
    if (code && code->optimized)
        code->optimized->account->nanos += nanos;
    else if (code && code->method && !(code->method->access & ACC_NATIVE))
        accounts.first_level_nanos += nanos;
}

/* A name may hold any character, and both the record and the report give it one line. */
static void replace_control_characters(char *text)
{
    for (; text && *text; text++)
        if ((unsigned char)*text < ' ')
            *text = '?';
}

void account_open(Code *code, Plan *plan, const char *obstacle)
{
    if (!accounts_are_kept())
        return;
    const Method *method = code->method;
    Account *account = code->optimized->account = xmalloc(sizeof *account);
    *account = (Account){xasprintf("%s.%s%s", class_external_name(method->holder), method->name->text,
                                   method->descriptor->text),
                         method_key(method), code->optimized->entry_site, code,
                         .obstacle = obstacle ? xstrdup(obstacle) : NULL};
    replace_control_characters(account->name);
    replace_control_characters(account->obstacle);
    if (options.record_path) {
        account->shape = shape_of(code, plan);
        account->plan = *plan;
        *plan = (Plan){0};
    }
    pthread_mutex_lock(&accounts.lock);
    VECTOR_PUSH(&accounts.opened, account);
    pthread_mutex_unlock(&accounts.lock);
}

/* Code that was made with a plan starts with a counter. */
uint64_t account_calls_locked(const Account *account)
{
    return account->code && options.record_path ? (uint64_t)site_run_count(account->code, 0) : account->calls;
}

static void discard_locked(Account *account)
{
    uint32_t at = accounts.opened.count - 1;
    while (accounts.opened.items[at] != account)
        at--;
    memmove((void *)&accounts.opened.items[at], (void *)&accounts.opened.items[at + 1],
            (--accounts.opened.count - at) * sizeof(Account *));
    plan_release(&account->plan);
    free(account->shape.items);
    free(account->name);
    free(account->obstacle);
    free(account);
}

void account_close(const Code *code)
{
    Account *account = code->optimized->account;
    if (!account)
        return;
    pthread_mutex_lock(&accounts.lock);
    account->calls = account_calls_locked(account);
    account->replaced = code->optimized->superseded;
    account->code = NULL;
    if (!account->nanos && account->calls < CALLS_WORTH_KEEPING)
        discard_locked(account);
    pthread_mutex_unlock(&accounts.lock);
}
