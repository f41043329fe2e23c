// flags: -Xmx128m -XX:+UseSerialGC
// The figures of the platform beans agree with what the program has done.
import static lib.Check.*;

import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;

class Main {
    static final com.sun.management.ThreadMXBean THREADS = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();

    static void allocation() throws Throwable {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 50_000; i++) {
            sink = new byte[i % 100 == 0 ? 100_000 - 16 : 1000 - 16];
            if (i % 20_000 == 0) System.gc();
        }
        sink = new byte[500_000];
        show("own allocation in 100 kB", (THREADS.getCurrentThreadAllocatedBytes() - before + 50_000) / 100_000);
        CountDownLatch end = new CountDownLatch(1);
        Thread other = spawn(() -> {
            sink = new byte[3_000_000];
            end.await();
        });
        reach(other, Thread.State.WAITING);
        long[] sizes = THREADS.getThreadAllocatedBytes(new long[] {other.getId(), 1L << 40});
        show("another's in MB", THREADS.getThreadAllocatedBytes(other.getId()) / 1_000_000, sizes[0] / 1_000_000, sizes[1]);
        end.countDown();
        THREADS.setThreadAllocatedMemoryEnabled(false);
        show("switched off", THREADS.getCurrentThreadAllocatedBytes());
    }

    static void waits() throws Throwable {
        Object lock = new Object();
        CountDownLatch end = new CountDownLatch(1);
        long self = Thread.currentThread().getId(), start = System.nanoTime(), blocked;
        Thread.sleep(5);
        show("untimed", THREADS.getThreadInfo(self).getWaitedTime());
        THREADS.setThreadContentionMonitoringEnabled(true);
        show("from zero", THREADS.getThreadInfo(self).getWaitedTime());
        Thread thread;
        synchronized (lock) {
            thread = spawn(() -> {
                synchronized (lock) {
                    Thread.sleep(60);
                }
                end.await();
            });
            reach(thread, Thread.State.BLOCKED);
            Thread.sleep(40);
            blocked = THREADS.getThreadInfo(thread.getId()).getBlockedTime();
        }
        reach(thread, Thread.State.WAITING);
        ThreadInfo info = THREADS.getThreadInfo(thread.getId());
        show("timed", blocked >= 30, info.getBlockedTime() >= blocked, info.getWaitedTime() >= 50,
                info.getBlockedTime() + info.getWaitedTime() <= (System.nanoTime() - start) / 1_000_000);
        end.countDown();
    }

    static void thresholds() throws Throwable {
        MemoryPoolMXBean pool = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(p -> p.getType() == MemoryType.HEAP && p.isUsageThresholdSupported()).findAny().get();
        Set<String> heard = new ConcurrentSkipListSet<>();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean())
                .addNotificationListener((notification, unused) -> heard.add(notification.getType()), null, null);
        sink = null;
        System.gc();
        pool.setUsageThreshold(50 << 20);
        pool.setCollectionUsageThreshold(50 << 20);
        System.gc();
        show("below", pool.isUsageThresholdExceeded(), pool.isCollectionUsageThresholdExceeded(), heard);
        sink = new byte[60 << 20];
        show("above", afterGc(() -> heard.size() == 2 && pool.getCollectionUsageThresholdCount() > 1), heard,
                pool.getUsageThresholdCount());
        sink = null;
        show("below again", afterGc(() -> !pool.isUsageThresholdExceeded() && !pool.isCollectionUsageThresholdExceeded()));
    }

    public static void main(String[] args) throws Throwable {
        allocation();
        waits();
        thresholds();
    }
}
