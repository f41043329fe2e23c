// releases: 21-
// flags: -Djdk.virtualThreadScheduler.parallelism=2
// To JVMTI the current thread is the virtual one, and its storage goes with it from carrier to carrier.
import static lib.Check.*;

import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;

class Main {
    static native void createEnvironments();
    static native Thread current();
    static native long get(int environment, Thread thread);
    static native void set(int environment, Thread thread, long value);

    static final AtomicInteger wrong = new AtomicInteger();

    static void require(boolean holds) {
        if (!holds) wrong.incrementAndGet();
    }

    static void use(long number) {
        Thread self = Thread.currentThread();
        require(current() == self && get(0, null) == 0 && get(1, self) == 0);
        set(0, self, number);
        set(1, null, -number);
        for (int i = 0; i < 5; i++) {
            Thread.yield();
            require(current() == self && get(0, null) == number && get(1, self) == -number);
        }
        set(0, null, 0);
        require(get(0, null) == 0 && get(1, null) == -number);
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("agent-storage");
        createEnvironments();
        set(0, null, 7);
        for (int round = 0; round < 3; round++) {
            List<Thread> threads = new ArrayList<>();
            for (int i = 1; i <= 100; i++) {
                long number = i;
                threads.add((i % 20 == 0 ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> use(number)));
            }
            for (Thread thread : threads) thread.join();
            System.gc();
        }
        show("wrong", wrong);
        show("main", current().getName(), get(0, null), get(1, null));
    }
}
