// releases: 21-
// flags: -Djdk.virtualThreadScheduler.parallelism=1
// What ThreadMXBean says of a carrier, and of threads that wait for a lock of the virtual thread on it.
import static lib.Check.*;

import java.lang.management.*;
import java.util.Arrays;

class Main {
    static final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    static volatile boolean spinning, released;

    public static void main(String[] args) throws Throwable {
        Object lock = new Object();
        Thread virtual = Thread.ofVirtual().name("mounted").start(() -> {
            synchronized (lock) {
                spinning = true;
                while (!released) Thread.onSpinWait();
            }
        });
        eventually(() -> spinning);
        Thread blocked = Thread.ofPlatform().start(() -> {
            synchronized (lock) {}
        });
        reach(blocked, Thread.State.BLOCKED);

        ThreadInfo carrier = Arrays.stream(threads.dumpAllThreads(true, true))
                .filter(info -> info.getThreadName().contains("worker")).findFirst().get();
        show("carrier", carrier.getThreadState(), carrier.getLockOwnerName(), carrier.getLockOwnerId() == virtual.threadId(),
                carrier.getLockInfo() != null && carrier.getLockInfo().getIdentityHashCode() == System.identityHashCode(virtual));
        show("its top frame", carrier.getStackTrace()[0].getClassName(), carrier.getStackTrace()[0].getMethodName());
        show("its locks", carrier.getLockedMonitors().length);
        ThreadInfo waiter = threads.getThreadInfo(blocked.threadId());
        show("blocked", waiter.getThreadState(), waiter.getLockOwnerName(), waiter.getLockOwnerId() == carrier.getThreadId());
        show("deadlocks", threads.findDeadlockedThreads(), threads.findMonitorDeadlockedThreads());

        released = true;
        virtual.join();
        blocked.join();
    }
}
