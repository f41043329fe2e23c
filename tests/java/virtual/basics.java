// releases: 21-
// Virtual threads keep their frames across yields: values of every type, deep stacks, exceptions and reflection.
import static lib.Check.*;

import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.LockSupport;

class Main {
    static <T> T virtually(Callable<T> task) throws Exception {
        FutureTask<T> future = new FutureTask<>(task);
        Thread.ofVirtual().start(future);
        return future.get();
    }

    static double mixed(int depth, long wide, double real, float narrow, String text) {
        if (depth % 3 == 0) Thread.yield();
        if (depth == 0) return text.length();
        int[] kept = {depth};
        double below = mixed(depth - 1, wide * 31 + depth, real / 1.5, narrow + 0.25f, text + (char) ('a' + depth % 26));
        if (depth % 7 == 0) Thread.yield();
        return below + (wide >>> 40) + real + narrow + kept[0] + text.hashCode() % 10;
    }

    static void sink(int depth, StringBuilder passed) {
        try {
            if (depth > 0) sink(depth - 1, passed);
            Thread.yield();
            if (depth == 0) throw new IllegalStateException("from the top");
        } finally {
            if (depth % 50 == 0) passed.append(depth).append(' ');
        }
    }

    static int forever(int depth) {
        if (depth % 100 == 0 && depth < 2000) Thread.yield();
        return forever(depth + 1) + 1;
    }

    public static int parks(int value) {
        LockSupport.parkNanos(1000);
        return value + 1;
    }

    static class Initialised {
        static final String STATE;

        static {
            LockSupport.parkNanos(1_000_000);
            STATE = "parked in an initialiser";
        }
    }

    public static void main(String[] args) throws Throwable {
        show("class", virtually(() -> Thread.currentThread().getClass().getName()));
        for (int depth : new int[] {0, 1, 5, 40, 600})
            show("mixed " + depth, virtually(() -> mixed(depth, 1L << 50, 1e9, 1f, "é")) == mixed(depth, 1L << 50, 1e9, 1f, "é"));
        double expected = mixed(30, 7, 2, 3, "");
        show("hot", virtually(() -> {
            int wrong = 0;
            for (int i = 0; i < 400; i++) wrong += mixed(30, 7, 2, 3, "") == expected ? 0 : 1;
            return wrong;
        }));
        show("unwinding", virtually(() -> {
            StringBuilder passed = new StringBuilder();
            try {
                sink(200, passed);
            } catch (IllegalStateException e) {
                passed.append(e.getMessage());
            }
            return passed;
        }));
        show("overflow", virtually(() -> outcome(() -> forever(1))));
        show("pinned", virtually(() -> Initialised.STATE));

        // More threads than carriers wait at once, so none of these calls may hold a carrier.
        int count = 300;
        CountDownLatch arrived = new CountDownLatch(count);
        MethodHandle await = MethodHandles.lookup().findVirtual(CountDownLatch.class, "await", MethodType.methodType(void.class));
        AtomicInteger sum = new AtomicInteger();
        record Slow(CountDownLatch latch) {
            public String toString() { return outcome(() -> latch.await(1, TimeUnit.MINUTES)); }
        }
        record Outer(Slow slow) {}
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < count; i++) {
                int index = i;
                executor.submit(() -> {
                    arrived.countDown();
                    switch (index % 3) {
                        case 0 -> CountDownLatch.class.getMethod("await").invoke(arrived);
                        case 1 -> outcome(() -> await.invoke(arrived));
                        default -> sink = "" + new Outer(new Slow(arrived));
                    }
                    return sum.addAndGet((int) Main.class.getMethod("parks", int.class).invoke(null, index));
                });
            }
        }
        show("reflection", sum, sink);

        ThreadLocal<Integer> local = new ThreadLocal<>();
        AtomicInteger confused = new AtomicInteger();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 20; i++) {
                Integer own = i;
                executor.submit(() -> {
                    Thread self = Thread.currentThread();
                    local.set(own);
                    for (int round = 0; round < 300; round++) {
                        Thread.yield();
                        if (local.get() != own || Thread.currentThread() != self) confused.incrementAndGet();
                    }
                });
            }
        }
        show("identity lost", confused);

        Thread sleeper = Thread.ofVirtual().start(() -> attempt("sleep", () -> Thread.sleep(600_000)));
        reach(sleeper, Thread.State.TIMED_WAITING);
        sleeper.interrupt();
        sleeper.join();
        show("ended", sleeper.getState(), sleeper.isAlive());
    }
}
