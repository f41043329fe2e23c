// What ThreadMXBean says of a thread's locks: which frame took each, which are released by waiting, and who owns
// the one that it waits for.
import static lib.Check.*;

import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

class Main {
    static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();
    static final Object OUTER = new int[0], INNER = new long[0], AWAITED = new byte[0];
    static final List<Lock> IN_A_STATIC = List.of(new ReentrantLock(true), new ReentrantLock());

    static synchronized void outer(Action then) throws Throwable {
        synchronized (INNER) {}
        try {
            synchronized (OUTER) {
                try {
                    throw new IllegalStateException();
                } catch (IllegalStateException e) {
                    inner(then);
                }
            }
        } catch (ArithmeticException e) {
            then.run();
        }
    }
    static void inner(Action then) throws Throwable {
        synchronized (INNER) {
            synchronized (OUTER) { then.run(); }
        }
    }
    static synchronized void enter() {}

    static void describe(String label, Thread thread) {
        ThreadInfo info = BEAN.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
        show(label, info.getThreadState(), info.getLockInfo() == null ? null : info.getLockInfo().getClassName(),
                info.getLockOwnerName(),
                Stream.of(info.getLockedMonitors())
                        .map(m -> m.getLockedStackFrame().getMethodName() + " " + m.getClassName()).sorted().toList(),
                Stream.of(info.getLockedSynchronizers()).map(LockInfo::getClassName).sorted().toList());
    }

    static void frames() throws Throwable {
        for (int i = 0; i < 20_000; i++) outer(() -> {});
        Thread holder = spawn(() -> outer(() -> {
            try {
                synchronized (AWAITED) { AWAITED.wait(); }
            } catch (InterruptedException e) {
                throw new ArithmeticException();
            }
        }));
        holder.setName("holder");
        reach(holder, Thread.State.WAITING);
        describe("waiting", holder);
        Thread entrant = spawn(Main::enter);
        reach(entrant, Thread.State.BLOCKED);
        describe("entering a method", entrant);
        show("counts", BEAN.getThreadInfo(entrant.getId()).getBlockedCount() > 0,
                BEAN.getThreadInfo(entrant.getId()).getWaitedCount(), BEAN.getThreadInfo(holder.getId()).getWaitedCount());
        holder.interrupt();
        eventually(() -> BEAN.getThreadInfo(holder.getId()).getWaitedCount() == 2);
        describe("in a handler", holder);
        ThreadInfo shallow = BEAN.getThreadInfo(new long[] {holder.getId()}, true, false, 1)[0];
        show("one frame", shallow.getStackTrace().length, shallow.getLockedMonitors().length);
        synchronized (AWAITED) {
            AWAITED.notify();
            describe("notified", holder);
        }
        entrant.join();
    }

    static void synchronizers() throws Throwable {
        CountDownLatch locked = new CountDownLatch(1);
        Thread owner = spawn(() -> {
            ReentrantReadWriteLock inAFrame = new ReentrantReadWriteLock();
            inAFrame.writeLock().lock();
            IN_A_STATIC.get(0).lock();
            locked.countDown();
            while (inAFrame.isWriteLocked()) LockSupport.park();
        });
        locked.await();
        reach(owner, Thread.State.WAITING);
        churn(20);
        describe("uncontended", owner);
    }

    static void processorTime() throws Throwable {
        CountDownLatch spun = new CountDownLatch(1);
        Thread spinner = spawn(() -> {
            while (BEAN.getCurrentThreadUserTime() < 30_000_000)
                for (int i = 0; i < 10_000; i++) sink = i;
            spun.countDown();
            Thread.sleep(Long.MAX_VALUE);
        });
        spun.await();
        Thread idle = spawn(() -> Thread.sleep(Long.MAX_VALUE));
        reach(idle, Thread.State.TIMED_WAITING);
        long[] times = ((com.sun.management.ThreadMXBean) BEAN)
                .getThreadCpuTime(new long[] {spinner.getId(), idle.getId(), 1L << 40});
        show("processor time", BEAN.getThreadUserTime(spinner.getId()) >= 30_000_000, times[0] > times[1],
                times[1] > 0, times[2]);
    }

    public static void main(String[] args) throws Throwable {
        frames();
        synchronizers();
        processorTime();
    }
}
