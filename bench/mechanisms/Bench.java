package mechanisms;

import java.util.Locale;

/** Times one operation. Each benchmark does it `count` times and checks the result. */
final class Bench {
    interface Loop {
        void run(int count) throws Throwable;
    }

    private static final long SAMPLE_NANOS = 20_000_000;
    private static final int SAMPLES = 5;

    /** Objects stored here escape, so that no VM can skip making them. */
    static Object sink;

    /** Prints the name and the nanoseconds that one operation took in the best sample. */
    static void time(String name, Loop loop) throws Throwable {
        // The first run links and loads, so it says nothing about the count that fills a sample.
        loop.run(1);
        int count = 1;
        while (count < 1 << 28 && nanos(loop, count) < SAMPLE_NANOS) count *= 2;
        long best = Long.MAX_VALUE;
        for (int i = 0; i < SAMPLES; i++) best = Math.min(best, nanos(loop, count));
        System.out.printf(Locale.ROOT, "%s\t%.6f%n", name, (double) best / count);
    }

    private static long nanos(Loop loop, int count) throws Throwable {
        long start = System.nanoTime();
        loop.run(count);
        return System.nanoTime() - start;
    }

    static void expect(long actual, long expected) {
        if (actual != expected) throw new AssertionError("got " + actual + ", expected " + expected);
    }

    /** 0 + 1 + ... + (count - 1). */
    static long sumBelow(int count) { return (long) count * (count - 1) / 2; }

    /** Runs the loop on that many threads at once. */
    static void inParallel(int threadCount, int count, Loop loop) throws InterruptedException {
        Thread[] threads = new Thread[threadCount];
        for (int i = 0; i < threadCount; i++) threads[i] = start(count, loop);
        for (Thread thread : threads) thread.join();
    }

    static Thread start(int count, Loop loop) {
        Thread thread = new Thread(() -> {
            try {
                loop.run(count);
            } catch (Throwable e) {
                e.printStackTrace();
                System.exit(1);
            }
        });
        thread.start();
        return thread;
    }
}
