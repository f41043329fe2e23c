/* For -Xrecord and -Xlog:pack: an account of each piece of optimised code, and of the time spent in it. An
 * account outlives its code. */
#pragma once

#include <pthread.h>

#include "runtime/options/options.h"
#include "vm/optimize/graph/plan.h"
#include "vm/pack/shape.h"

typedef struct Account {
    char *name;
    uint64_t key;
    uint32_t site;
    const Code *code; /* Null once that is freed. */
    uint64_t calls;   /* Set when the code is freed. */
    bool replaced;    /* Likewise: other code had taken its place. */
    _Atomic int64_t nanos;
    char *obstacle; /* Why it does not run from the pack, or null. */
    /* Only while recording. */
    Plan plan;
    Shape shape;
} Account;

typedef struct {
    pthread_mutex_t lock;     /* Never held across a poll. */
    VECTOR(Account *) opened; /* Oldest first. */
    _Atomic int64_t first_level_nanos;
} Accounts;

extern Accounts accounts;

static inline bool accounts_are_kept(void)
{
    return options.record_path || options.log_pack;
}

/* Starts the sampler, if accounts are kept. Returns null, or the reason for failing. */
MUST_USE const char *accounts_init(void);

/* For code that is not yet published. While recording, this takes over the plan's memory. */
void account_open(Code *code, Plan *plan, const char *obstacle);
/* Before the code is freed. */
void account_close(const Code *code);
uint64_t account_calls_locked(const Account *account);

/* By a thread that has just polled. */
void accounts_take_sample(Thread *t);
