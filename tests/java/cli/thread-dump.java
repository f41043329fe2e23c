// SIGQUIT prints each thread's state and locks, then the deadlocks, and the program goes on.
import static lib.Check.*;

import java.io.*;
import java.nio.file.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

class Main {
    static final Object MONITOR = new int[0];
    static final ReentrantLock LOCK = new ReentrantLock();
    static final CountDownLatch BOTH = new CountDownLatch(2);

    static void monitorThenLock() throws Throwable {
        synchronized (MONITOR) {
            BOTH.countDown();
            BOTH.await();
            LOCK.lock();
        }
    }
    static synchronized void lockThenMonitor() throws Throwable {
        LOCK.lock();
        BOTH.countDown();
        BOTH.await();
        synchronized (MONITOR) {}
    }

    static void lockThenWait(Object lock) throws Throwable {
        synchronized (lock) {
            for (;;) lock.wait();
        }
    }

    public static void main(String[] args) throws Throwable {
        Thread first = spawn(Main::monitorThenLock), second = spawn(Main::lockThenMonitor);
        Thread sleeper = spawn(() -> Thread.sleep(Long.MAX_VALUE));
        Thread waiter = spawn(() -> lockThenWait(new long[0]));
        waiter.setName("case-waiter");
        reach(waiter, Thread.State.WAITING);
        first.setName("case-first");
        second.setName("case-second");
        sleeper.setName("case-sleeper");
        eventually(() -> LOCK.hasQueuedThread(first));
        reach(first, Thread.State.WAITING);
        reach(second, Thread.State.BLOCKED);
        reach(sleeper, Thread.State.TIMED_WAITING);
        new ProcessBuilder("sh", "-c", "kill -QUIT " + ProcessHandle.current().pid()).start().waitFor();
        eventually(() -> Files.readString(Path.of(args[0])).contains("Found 1 deadlock."));
    }
}
