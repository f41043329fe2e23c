#include "runtime/threads/turns.h"

#include <criterion/criterion.h>

#define SECOND INT64_C(1000000000)
#define RUN_NANOS (100 * SECOND)

/* A worker offers its processor after each turn, and gets it back after `taken_nanos`. Returns the share of
 * the time that it waited. */
static double share_given_away(TurnDebt *debt, int64_t start, int64_t taken_nanos)
{
    int64_t waited = 0;
    for (int64_t now = start; now < start + RUN_NANOS; now += TURN_NANOS) {
        if (turns_are_affordable(debt, now)) {
            turns_count_offer(debt, now, now + taken_nanos);
            now += taken_nanos;
            waited += taken_nanos;
        }
    }
    return (double)waited / (double)RUN_NANOS;
}

Test(turns, workers_that_take_turns_share_evenly)
{
    TurnDebt debt = 0;
    cr_assert_float_eq(share_given_away(&debt, SECOND, TURN_NANOS), 0.5, 0.001);
}

Test(turns, little_is_lost_to_a_thread_that_keeps_the_processor)
{
    for (int64_t slice_nanos = 700000; slice_nanos < SECOND / 10; slice_nanos *= 2) {
        TurnDebt debt = 0;
        cr_assert_float_eq(share_given_away(&debt, SECOND, slice_nanos), 0.05, 0.002);
    }
}

Test(turns, offers_resume_once_that_thread_is_gone)
{
    TurnDebt debt = 0;
    share_given_away(&debt, SECOND, SECOND / 250);
    cr_assert_float_eq(share_given_away(&debt, SECOND + RUN_NANOS, TURN_NANOS), 0.5, 0.001);
}

Test(turns, a_process_that_was_stopped_owes_little)
{
    TurnDebt debt = 0;
    int64_t end = 3600 * SECOND;
    turns_count_offer(&debt, SECOND, end);
    cr_assert(turns_are_affordable(&debt, end + 2 * SECOND));
}
