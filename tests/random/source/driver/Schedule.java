package source.driver;

/** When things happen in the run of a program. The counts follow the thresholds in vm/tier/tier.c. */
public final class Schedule {
    /** A phase is long enough for the exits that have optimised code replaced. */
    public static final int PHASES = 11, ROUNDS_IN_A_PHASE = 64, ROUNDS = PHASES * ROUNDS_IN_A_PHASE;
    /** Until this phase nothing changes. Methods grow hot, and then run optimised for a whole phase. */
    public static final int FIRST_LATE_PHASE = 6;
    /** A long loop is hot before WAITING_TRIP, where it waits for the optimiser; so its last trips are optimised. */
    public static final int WAITING_TRIP = 2700, LONG_TRIPS = 3000;

    /** Long loops run long while their method is cold, and once more after most late paths have opened. */
    static int longLoopTrips(int round) {
        return round == 0 || round == ROUNDS - ROUNDS_IN_A_PHASE - 8 ? LONG_TRIPS : round % 3;
    }
}
