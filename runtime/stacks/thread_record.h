/* The part of a thread's record that only `runtime` sees.
 *
 * A thread's record is reused but never freed, so waking a thread that has just ended is harmless: at worst
 * another one wakes early, which every wait allows for. */
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "runtime/stacks/monitor_queue.h"
#include "runtime/stacks/thread.h"

/* The end of the C stack that recursion leaves to native methods and to building a StackOverflowError. */
#define NATIVE_STACK_MARGIN_BYTES ((size_t)192 << 10)

/* The values of Thread.threadStatus. */
typedef enum {
    STATUS_NEW = 0,
    STATUS_TERMINATED = 0x2,
    STATUS_RUNNABLE = 0x5,
    STATUS_SLEEPING = 0xe1,
    STATUS_WAITING = 0x191,
    STATUS_WAITING_TIMED = 0x1a1,
    STATUS_PARKED = 0x291,
    STATUS_PARKED_TIMED = 0x2a1,
    STATUS_BLOCKED = 0x401,
} ThreadStatus;

/* Set in the status of a thread that sleeps, waits or is parked. */
#define STATUS_WAIT_BIT 0x80

/* A place in a doubly linked list of threads. */
typedef struct {
    Thread *previous, *next;
} ThreadLinks;

typedef struct ThreadLife {
    /* Global roots, which unlike the thread's own may be read by others at any time. */
    RefSlot *object_root;  /* Its java.lang.Thread. */
    RefSlot *monitor_root; /* The object that it is queued on. */

    _Atomic uint32_t wakeups; /* A futex, counted up by thread_wake. */
    _Atomic uint32_t permit;  /* A futex: parking.c's. */

    Waiter waiter; /* monitor.c's. */

    /* How often its status has become blocked, and one of waiting. */
    _Atomic uint64_t blocked_count, waited_count;
    /* While waits are timed: how long those that are over took, and when the status last changed. */
    _Atomic int64_t blocked_nanos, waited_nanos, status_nanos;

    /* thread_list.c's, under its lock. */
    ThreadLinks all;
    bool counted, daemon;

    int64_t id; /* thread_index.c's. */

    /* The owner's, once it runs. */
    void (*body)(Thread *);
    char name[16]; /* For the operating system. */
    pid_t kernel_id;
    int64_t start_nanos;
    uint32_t hash_seed;
    bool building_out_of_memory, works_unseen; /* exception.c's. */
    uint8_t unwatched_waits, watch_penalty;    /* parking.c's. */

    /* thread.c's. */
    size_t stack_bytes;         /* Of the mapped Java stack; 0 if there is none. */
    size_t limit_bytes;         /* How much of it lies below its limit so far. */
    sigset_t unblocked_signals; /* What its pthread had blocked before, and gets back. */
    Thread *next_spare;
} ThreadLife;

/* A Thread with empty stacks that belongs to no pthread yet. Null if memory is short. */
Thread *thread_record_new(size_t stack_bytes);
void thread_record_free(Thread *t);
/* Makes `t` the calling pthread's, and running. */
void thread_bind(Thread *t);
/* Undoes that. */
void thread_unbind(Thread *t);

/* Starts or ends the loan of both stacks' reserves. */
void thread_set_overflowing(Thread *t, bool overflowing);
