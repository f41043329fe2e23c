// releases: 25-
// flags: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
// A virtual thread that blocks on a lock, waits, or parks while it holds one, gives up its carrier.
import static lib.Check.*;

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

class Main {
    static int counter, turn;

    static Thread start(Action action) {
        return Thread.ofVirtual().start(() -> {
            try {
                action.run();
            } catch (Throwable t) {
                show("UNEXPECTED", t);
            }
        });
    }

    static List<Thread> start(int count, Task task) {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int index = i;
            threads.add(start(() -> task.run(index)));
        }
        return threads;
    }

    static void join(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) thread.join();
    }

    static Set<Thread.State> reachAll(List<Thread> threads, Thread.State state) throws Throwable {
        Set<Thread.State> seen = new TreeSet<>();
        for (Thread thread : threads) seen.add(reach(thread, state));
        return seen;
    }

    static synchronized long add(long amount, double kept) {
        int seen = counter;
        if (seen % 5 == 0) Thread.yield();
        counter = seen + (int) amount;
        return amount + (long) kept;
    }

    static final Object HELD = new Object();

    static class Pinned {
        static {
            synchronized (HELD) {
                counter++;
            }
        }
    }

    public static void main(String[] args) throws Throwable {
        Object lock = new Object();
        List<Thread> threads;
        synchronized (lock) {
            threads = start(50, i -> {
                synchronized (lock) {
                    counter++;
                }
            });
            show("entering", reachAll(threads, Thread.State.BLOCKED));
        }
        join(threads);
        show("entered", counter);

        // Virtual and platform threads contend, and owners yield.
        counter = 0;
        threads = start(12, i -> {
            for (int round = 0; round < 400; round++)
                if (add(1, round) != round + 1) show("lost an argument");
        });
        parallel(2, i -> {
            for (int round = 0; round < 400; round++) add(1, 0);
        });
        join(threads);
        show("contended", counter);

        threads = start(30, i -> {
            Object inner = new Object();
            synchronized (lock) {
                synchronized (inner) {
                    synchronized (lock) {
                        while (turn != i + 1) lock.wait();
                        turn++;
                        lock.notifyAll();
                    }
                    if (!Thread.holdsLock(lock) || !Thread.holdsLock(inner)) show("lost a lock");
                }
            }
            if (Thread.holdsLock(lock)) show("kept a lock");
        });
        show("waiting", reachAll(threads, Thread.State.WAITING));
        synchronized (lock) {
            turn = 1;
            lock.notifyAll();
            show("notified", reachAll(threads, Thread.State.BLOCKED));
        }
        join(threads);
        show("turns", turn);

        start(() -> {
            synchronized (lock) {
                lock.wait(5);
                show("timed out", Thread.holdsLock(lock));
                Thread.currentThread().interrupt();
                attempt("interrupted before", () -> lock.wait());
            }
            attempt("not the owner", () -> lock.wait());
        }).join();

        Thread waiter = start(() -> {
            synchronized (lock) {
                try {
                    lock.wait(600_000);
                } catch (InterruptedException e) {
                    show("interrupted", e.getStackTrace()[0].getMethodName(), Thread.holdsLock(lock), Thread.interrupted());
                }
            }
        });
        show("timed", reach(waiter, Thread.State.TIMED_WAITING));
        synchronized (lock) {
            waiter.interrupt();
            show("must enter again", reach(waiter, Thread.State.BLOCKED));
        }
        waiter.join();

        // Enough locks to crowd every queue.
        Object[] own = new Object[6000];
        boolean[] released = new boolean[own.length];
        Arrays.setAll(own, i -> new Object());
        threads = start(own.length, i -> {
            synchronized (own[i]) {
                while (!released[i]) own[i].wait();
            }
        });
        show("many", reachAll(threads, Thread.State.WAITING));
        for (int i = own.length; i-- > 0;)
            synchronized (own[i]) {
                released[i] = true;
                own[i].notify();
            }
        join(threads);

        // A thread that is pinned by an initialiser queues behind one that has left its carrier.
        counter = 0;
        synchronized (HELD) {
            threads = start(3, i -> {
                synchronized (HELD) {
                    counter++;
                }
            });
            reachAll(threads, Thread.State.BLOCKED);
            threads.add(start(() -> new Pinned()));
            show("pinned", reachAll(threads, Thread.State.BLOCKED));
        }
        join(threads);
        show("all entered", counter);
    }
}
