package source.driver;

import driver.Hashes;
import driver.State;
import java.nio.file.Path;

/**
 * Calls every method of each generated program once a round, and hashes what each call does.
 *
 * <pre>
 * Driver record FOLDER SEED...    writes the hashes
 * Driver compare FOLDER SEED...   names each program's first call whose hash differs; if any, the status is 1
 * </pre>
 */
public final class Driver {
    public static void main(String[] args) throws Exception {
        boolean failed = false;
        for (int i = 2; i < args.length; i++) {
            // Printed first, so that a crash or a hang can be traced to its seed.
            System.out.println("seed " + args[i]);
            Hashes hashes = new Hashes(Path.of(args[1], "seed" + args[i], "hashes"), args[0].equals("record"),
                                       Schedule.ROUNDS * Program.METHODS);
            String problem = run(Long.parseLong(args[i]), hashes);
            if (problem != null) System.out.println("seed " + args[i] + ", " + problem);
            failed |= problem != null;
        }
        if (Optimizer.isMissing()) throw new IllegalStateException("found no optimiser thread to wait for");
        System.out.println("done");
        System.exit(failed ? 1 : 0);
    }

    /** Returns the first problem, or null. */
    private static String run(long seed, Hashes hashes) throws Exception {
        State.restart(seed);
        Program program = (Program) Class.forName("seed" + seed + ".Main").getConstructor().newInstance();
        Inputs.start(program);
        for (int round = 0; round < Schedule.ROUNDS; round++) {
            State.round = round;
            State.phase = round / Schedule.ROUNDS_IN_A_PHASE;
            State.trips = Schedule.longLoopTrips(round);
            if (round % Schedule.ROUNDS_IN_A_PHASE == 0) Optimizer.await();
            for (int method = 0; method < Program.METHODS; method++) {
                Throwable thrown = call(program, method);
                // No generated code throws an Error, so one must not be recorded either.
                if (!hashes.endStep() || thrown instanceof Error) {
                    return "round " + round + ", m" + method + ": differs from HotSpot"
                           + (thrown == null ? "" : ", and threw " + thrown);
                }
            }
        }
        hashes.finish();
        return null;
    }

    private static Throwable call(Program program, int method) {
        Globals.reset(State.round);
        Throwable thrown = null;
        try {
            State.mix(program.call(method));
        } catch (RuntimeException e) {
            Observer.caught(e);
            thrown = e;
        } catch (Error e) {
            return e;
        }
        Inputs.observeAndForget(thrown != null);
        Rows.observeAndForget();
        Globals.observe();
        return thrown;
    }
}
