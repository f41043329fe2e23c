// flags: -Xmx32m
// Loops with no calls and no allocation, of every shape, must let collections and stack dumps through.
import static lib.Check.*;

import java.util.*;
import java.util.concurrent.*;
import lib.Gen;
import lib.Loader;

class Main {
    static volatile boolean stop;
    static final CountDownLatch STARTED = new CountDownLatch(8);
    static boolean stopped() { return stop; }
    static void empty() {
        while (true) {}
    }
    static void flag() {
        int[] mine = {42};
        while (!stop) {}
        show("array held across the spin", mine);
    }
    static void getter() {
        do { } while (!stopped()); }
    static void counted() {
        for (long i = 0, sum = 0; i < Long.MAX_VALUE; i++) sum += i;
    }
    static long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
    static Thread start(Action loop) {
        return spawn(() -> {
            STARTED.countDown();
            loop.run();
        });
    }

    public static void main(String[] args) throws Throwable {
        Loader l = Gen.load(
                Gen.of("public T")
                        .method("static table()V", "a: iconst_0, tableswitch 0 a a")
                        .method("static lookup()V", "a: iconst_0, lookupswitch a 0 a")
                        .method("static handler()V",
                                "try h e h any, new ~Throwable, dup, invokespecial ~Throwable.<init>()V, h: athrow, e:"));
        Class.forName("T", true, l);
        Map<String, Thread> loops = new TreeMap<>(
                Map.of("empty", start(Main::empty), "flag", start(Main::flag), "getter", start(Main::getter), "counted",
                        start(Main::counted), "fib", start(() -> fib(90)), "table", start(() -> l.call("T.table")),
                        "lookup", start(() -> l.call("T.lookup")), "handler", start(() -> l.call("T.handler"))));
        STARTED.await();
        for (var e : loops.entrySet())
            show(e.getKey(), eventually(() -> {
                for (StackTraceElement f : e.getValue().getStackTrace())
                    if (f.getMethodName().equals(e.getKey())) return true;
                return false;
            }),
                    e.getValue().getState());
        for (int i = 0; i < 3; i++) {
            churn(12);
            System.gc();
        }
        show("collected", Thread.getAllStackTraces().keySet().containsAll(loops.values()));
        stop = true;
        loops.get("flag").join();
        loops.get("getter").join();
        show("the VM exits with daemons still spinning", loops.get("empty").isAlive());
    }
}
