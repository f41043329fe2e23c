/* Taking turns on a processor. A worker of a busy server finds its next request waiting and never sleeps, so
 * the kernel lets it run for a whole time slice, of milliseconds. Meanwhile workers that were preempted in
 * mid-request wait, even while another processor idles. So a thread offers its processor between requests.
 *
 * A thread that only computes takes the offer and keeps the processor for its slice. Such losses are
 * counted, and the whole process makes no offers while they exceed a small share of the time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The least time between one thread's offers. */
#define TURN_NANOS 100000
/* A longer turn is a loss. The kernel's shortest time slice is a little longer still. */
#define TURN_LOST_NANOS 600000
/* Lost time is repaid by this many times as long. */
#define TURN_REPAYMENT 20
/* Offers go on while the debt would be repaid this soon. */
#define TURN_CREDIT_NANOS 400000000

/* When all that was lost will have been repaid. */
typedef _Atomic int64_t TurnDebt;

bool turns_are_affordable(const TurnDebt *debt, int64_t now);
void turns_count_offer(TurnDebt *debt, int64_t start, int64_t end);

/* For a thread in native state that has finished a piece of work. */
void turns_offer(void);
