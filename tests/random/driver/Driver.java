package driver;

import java.nio.file.Path;

/**
 * Calls every method of each generated program once a round, and hashes what each call does.
 *
 * <pre>
 * Driver record FOLDER ROUNDS SEED...    writes the hashes
 * Driver compare FOLDER ROUNDS SEED...   names the first call whose hash differs, and exits with status 1
 * </pre>
 */
public final class Driver {
    private static final int LONG_LOOP_TRIPS = 2500;

    private final long seed;
    private final Program program;
    private final String[] methods;
    private final boolean recording;
    private Hashes hashes;

    private Driver(long seed, boolean recording) throws ReflectiveOperationException {
        this.seed = seed;
        this.recording = recording;
        program = (Program) Class.forName("seed" + seed + ".Entries").getConstructor().newInstance();
        methods = program.methods().split(" ");
    }

    public static void main(String[] args) throws Exception {
        int rounds = Integer.parseInt(args[2]);
        for (int i = 3; i < args.length; i++) {
            // Printed first, so that a crash can be traced to its seed.
            System.out.println("seed " + args[i]);
            Path file = Path.of(args[1], "seed" + args[i], rounds + ".hashes");
            new Driver(Long.parseLong(args[i]), args[0].equals("record")).run(file, rounds);
        }
        System.out.println("done");
    }

    private void run(Path file, int rounds) throws Exception {
        hashes = new Hashes(file, recording, rounds * (methods.length + 1));
        State.start(program, seed);
        for (int round = 0; round < rounds; round++) {
            State.round = round;
            State.phase = round * State.PHASES / rounds;
            Statics.refresh();
            for (int method = 0; method < methods.length; method++) {
                // Long loops come first while the method is cold, and again just after its late paths open.
                boolean runsLong = round == method % 3 || round == rounds * 7 / 8;
                State.trips = runsLong ? Math.min(LONG_LOOP_TRIPS, rounds) : round % 3;
                call(method);
            }
            Statics.observe();
            check("the static fields after all methods", null);
        }
        hashes.finish();
    }

    private void call(int method) {
        State.recursion = 2;
        RuntimeException thrown = null;
        try {
            program.call(method);
        } catch (RuntimeException e) {
            State.caught(thrown = e);
        } catch (Error e) {
            fail(methods[method], "no generated method throws an Error", e);
        }
        check(methods[method], thrown);
    }

    private void check(String subject, Throwable thrown) {
        if (!hashes.endStep()) fail(subject, "differs from HotSpot", thrown);
    }

    private void fail(String subject, String problem, Throwable thrown) {
        System.out.println("seed " + seed + ", round " + State.round + ", " + subject + ": " + problem);
        if (thrown != null) thrown.printStackTrace(System.out);
        System.exit(1);
    }
}
