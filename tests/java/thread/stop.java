// releases: 17
// Thread.stop, suspend and resume, in every state that a thread can be in and at both levels of code.
import static lib.Check.*;

import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.concurrent.locks.LockSupport;

@SuppressWarnings({"deprecation", "removal"})
class Main {
    static final Object lock = new Object();
    static volatile long rounds;
    static volatile String note;

    static void spin() {
        while (true) rounds++;
    }

    // The handler needs values that the loop does not.
    static void spinInTry(String label) {
        StringBuilder kept = new StringBuilder(label);
        long own = 0;
        try {
            while (true) rounds = ++own;
        } catch (ThreadDeath death) {
            note = kept.append(own - rounds <= 1 && own >= rounds).toString();
            throw death;
        }
    }

    static void spinLocked() {
        synchronized (lock) {
            try {
                spin();
            } finally {
                note = "held " + Thread.holdsLock(lock);
            }
        }
    }

    static synchronized void spinInSynchronizedMethod() {
        for (;;) for (int i = 0; i < 10; i++) rounds++;
    }

    static void spinBesideTry() {
        try {
            note = "parsed " + Integer.parseInt("x");
        } catch (Throwable t) {
            note = "caught " + t.getClass().getName();
        }
        while (true) rounds++;
    }

    static int recurse(int depth) {
        rounds++;
        return depth == 0 ? 0 : recurse(depth - 1) + recurse(depth - 1);
    }

    static void stop(String label, Action action, Condition ready) throws Throwable {
        rounds = 0;
        note = "-";
        Thread thread = new Thread(() -> {
            try {
                action.run();
            } catch (Throwable t) {
                show(label, t.getClass().getName(), note, Thread.holdsLock(lock), Thread.holdsLock(Main.class));
            }
        });
        thread.start();
        current = thread;
        eventually(ready);
        System.gc();
        thread.stop();
        thread.join();
    }

    static volatile Thread current;

    static boolean isIn(Thread.State state) { return current.getState() == state; }

    static boolean isSuspended(Thread thread) {
        return ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId()).isSuspended();
    }

    static void stopping() throws Throwable {
        for (long wanted : new long[] {1, 300_000}) {
            Condition ready = () -> rounds >= wanted;
            stop("a bare loop", Main::spin, ready);
            stop("a loop in try", () -> spinInTry("current "), ready);
            stop("a loop under a lock", Main::spinLocked, ready);
            stop("a synchronized method", Main::spinInSynchronizedMethod, ready);
            stop("a loop beside try", Main::spinBesideTry, ready);
            stop("calls alone", () -> recurse(100), ready);
        }
        stop("sleeping", () -> Thread.sleep(1_000_000), () -> isIn(Thread.State.TIMED_WAITING));
        stop("parked", LockSupport::park, () -> isIn(Thread.State.WAITING));
        stop("waiting", () -> {
            synchronized (lock) {
                lock.wait();
            }
        }, () -> isIn(Thread.State.WAITING));

        Thread stillborn = new Thread(() -> show("stillborn", "ran"));
        stillborn.stop();
        stillborn.start();
        stillborn.join();
        show("stopped before it started", stillborn.getState());
        attempt("stopping an ended one", () -> stillborn.stop());
        attempt("itself", () -> Thread.currentThread().stop());
    }

    static boolean standsStill() throws Throwable {
        long before = rounds;
        System.gc();
        Thread.sleep(20);
        return rounds == before;
    }

    static boolean moves() throws Throwable {
        long before = rounds;
        return eventually(() -> rounds != before);
    }

    static void suspending() throws Throwable {
        Thread worker = new Thread(() -> {
            for (;; rounds++) sink = new int[100];
        });
        attempt("suspending a new one", () -> worker.suspend());
        worker.start();
        for (int i = 0; i < 2; i++) {
            show("moves", moves(), isSuspended(worker));
            worker.suspend();
            worker.suspend();
            show("stands still", standsStill(), isSuspended(worker), worker.getState());
            worker.resume();
        }
        worker.suspend();
        worker.stop();
        worker.join();
        attempt("resuming a running one", () -> Thread.currentThread().resume());

        Thread self = spawn(() -> {
            Thread.currentThread().suspend();
            rounds++;
        });
        show("suspends itself", eventually(() -> isSuspended(self)), standsStill());
        self.resume();
        self.join();

        Pipe pipe = Pipe.open();
        note = "-";
        Thread reader = spawn(() -> note = "read " + pipe.source().read(ByteBuffer.allocate(8)));
        eventually(() -> ManagementFactory.getThreadMXBean().getThreadInfo(reader.getId()).isInNative());
        reader.suspend();
        pipe.sink().write(ByteBuffer.allocate(3));
        show("in a native method", standsStill(), note);
        reader.resume();
        reader.join();
        show("resumed", note);

        Thread blocked;
        synchronized (lock) {
            blocked = spawn(() -> {
                synchronized (lock) {
                    rounds++;
                }
            });
            reach(blocked, Thread.State.BLOCKED);
            blocked.suspend();
        }
        show("blocked", standsStill());
        synchronized (lock) {
            show("the lock is free", blocked.isAlive());
        }
        blocked.resume();
        blocked.join();
    }

    public static void main(String[] args) throws Throwable {
        stopping();
        suspending();
    }
}
