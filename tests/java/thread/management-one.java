// Questions about one thread, while it and the others run, start, end and collect.
import static lib.Check.*;

import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;

class Main {
    static final com.sun.management.ThreadMXBean THREADS = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    static volatile boolean done;

    static void work(Object lock) {
        synchronized (lock) {
            for (int i = 0; !done; i++) sink = new byte[i % 700];
        }
    }

    static void running() throws Throwable {
        Object lock = new Object();
        Thread worker = spawn(() -> work(lock));
        long id = worker.getId();
        eventually(() -> THREADS.getThreadAllocatedBytes(id) > 1_000_000);
        Set<String> seen = new ConcurrentSkipListSet<>();
        parallel(2, asker -> {
            long time = 0;
            for (int i = 0; i < 40; i++) {
                ThreadInfo info = THREADS.getThreadInfo(new long[] {id}, true, false)[0];
                MonitorInfo held = info.getLockedMonitors()[0];
                seen.add(info.getThreadState() + " in " + held.getLockedStackFrame().getMethodName() + " with its lock "
                        + (held.getIdentityHashCode() == System.identityHashCode(lock)));
                if (!Arrays.toString(worker.getStackTrace()).contains("Main.work")) seen.add("a frame is lost");
                if (time > (time = THREADS.getThreadCpuTime(id)) || time <= 0) seen.add("its time went back");
                if (i % 16 == 0) System.gc();
            }
        });
        show("a running thread", seen);
        done = true;
        worker.join();
        show("once ended", THREADS.getThreadInfo(id), THREADS.getThreadCpuTime(id), THREADS.getThreadUserTime(id),
                THREADS.getThreadAllocatedBytes(id), worker.getStackTrace().length);
    }

    static void startingAndEnding() throws Throwable {
        int missed = 0, mistaken = 0;
        for (int i = 0; i < 100; i++) {
            Semaphore end = new Semaphore(0);
            Thread thread = spawn(() -> end.acquire());
            long id = thread.getId();
            if (i % 2 == 0 ? THREADS.getThreadInfo(id, 4) == null : THREADS.getThreadCpuTime(id) < 0) missed++;
            end.release();
            for (ThreadInfo info; (info = THREADS.getThreadInfo(id, 4)) != null; Thread.yield())
                if (info.getThreadId() != id) mistaken++;
        }
        show("missed just after their start, mistaken as they end", missed, mistaken);
    }

    static String ownerOf(Thread thread) { return THREADS.getThreadInfo(thread.getId()).getLockOwnerName(); }

    /** A thread that waits on a lock does not own it, and the owner of one lock is not that of the next. */
    static void owners() throws Throwable {
        Object first = new Object(), second = new Object();
        CountDownLatch end = new CountDownLatch(1);
        Thread waiter = spawn(() -> { synchronized (first) { first.wait(); } });
        reach(waiter, Thread.State.WAITING);
        show("owner of a free lock", ownerOf(waiter));
        Thread holder = spawn(() -> { synchronized (second) { end.await(); } });
        holder.setName("holder");
        reach(holder, Thread.State.WAITING);
        synchronized (first) {
            Thread onFirst = spawn(() -> { synchronized (first) {} }), onSecond = spawn(() -> { synchronized (second) {} });
            reach(onFirst, Thread.State.BLOCKED);
            reach(onSecond, Thread.State.BLOCKED);
            show("owners", ownerOf(waiter), ownerOf(onFirst), ownerOf(onSecond), ownerOf(onFirst), ownerOf(holder));
            for (int i = 0; i < 64; i++) spawn(() -> end.await());
            for (ThreadInfo info : THREADS.getThreadInfo(new long[] {onSecond.getId(), 1L << 40, onFirst.getId(), onSecond.getId()}, 1))
                show("one of a few among many", info == null ? null : info.getLockOwnerName());
        }
        end.countDown();
    }

    static void eachOther() throws Throwable {
        Exchanger<Thread> meeting = new Exchanger<>();
        Set<Boolean> found = new ConcurrentSkipListSet<>();
        parallel(2, index -> {
            Thread other = meeting.exchange(Thread.currentThread());
            for (int i = 0; i < 200; i++) found.add(other.getStackTrace().length > 0);
            meeting.exchange(null);
        });
        show("two threads find each other's stacks", found);
    }

    public static void main(String[] args) throws Throwable {
        running();
        startingAndEnding();
        owners();
        eachOther();
    }
}
