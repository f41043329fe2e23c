import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Known amounts of work for a Server, so that the figures of tools can be checked. Each answers in one line. */
public class Chores {
    public static class Guest {}

    static final List<Object> KEPT = new ArrayList<>();

    static String perform(char letter) throws Exception {
        switch (letter) {
            case 'r': return report();
            case 'i': return internalBeans();
            case 'w': work(); break;
            case 'g': System.gc(); break;
            case 'd': KEPT.add(ByteBuffer.allocateDirect(24 << 20)); break;
            case 'v': deadlockVirtualThreads(); break;
            default: throw new IllegalArgumentException("" + letter);
        }
        return "done";
    }

    static String report() {
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return String.format("%d %d %d %d %d %d", ManagementFactory.getRuntimeMXBean().getUptime(),
                ManagementFactory.getGarbageCollectorMXBeans().get(0).getCollectionCount(),
                classes.getTotalLoadedClassCount(), threads.getThreadCount(), threads.getDaemonThreadCount(),
                classes.getUnloadedClassCount());
    }

    static void loadAndDrop(int count) throws Exception {
        URL[] path = {Chores.class.getProtectionDomain().getCodeSource().getLocation()};
        for (int i = 0; i < count; i++) {
            try (URLClassLoader loader = new URLClassLoader(path, null)) {
                loader.loadClass("Chores$Guest");
            }
        }
    }

    /** Starts 10 threads, of which 7 stay; loads and drops 40 classes; keeps 20 MB; collects 3 times. */
    static void work() throws Exception {
        for (int i = 0; i < 7; i++) Server.daemon("stays", () -> { for (;;) LockSupport.park(); });
        for (int i = 0; i < 3; i++) Server.daemon("ends", () -> {}).join();
        loadAndDrop(40);
        for (int i = 0; i < 20; i++) KEPT.add(new byte[1 << 20]);
        for (int i = 0; i < 3; i++) System.gc();
    }

    static String internalBeans() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        server.createMBean("sun.management.HotspotInternal", null);
        Map<String, Object> values = new TreeMap<>();
        for (ObjectName name : server.queryNames(new ObjectName("sun.management:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                values.put(attribute.getName(), server.getAttribute(name, attribute.getName()));
            }
        }
        return values.toString();
    }

    static Runnable taking(Object first, Object second, CountDownLatch both, List<Thread> stuck) {
        return () -> holding(first, () -> {
            synchronized (stuck) {
                stuck.add(Thread.currentThread());
            }
            both.countDown();
            while (both.getCount() > 0) LockSupport.parkNanos(1_000_000);
            holding(second, () -> {});
        });
    }

    static void holding(Object lock, Runnable body) {
        if (lock instanceof ReentrantLock reentrant) {
            reentrant.lock();
            body.run();
        } else {
            synchronized (lock) {
                body.run();
            }
        }
    }

    static void deadlock(Executor one, Executor other, Object first, Object second) throws Exception {
        CountDownLatch both = new CountDownLatch(2);
        List<Thread> stuck = new ArrayList<>();
        one.execute(taking(first, second, both, stuck));
        other.execute(taking(second, first, both, stuck));
        both.await();
        for (Thread thread : stuck) {
            while (thread.getState() != Thread.State.WAITING && thread.getState() != Thread.State.BLOCKED) Thread.sleep(1);
        }
    }

    /** Three deadlocks: of an executor's threads, of a lone one with a platform thread, and on monitors. */
    static void deadlockVirtualThreads() throws Exception {
        Executor pool = (Executor) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        KEPT.add(pool);
        Executor lone = body -> {
            try {
                Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, body);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
        };
        deadlock(pool, pool, new ReentrantLock(), new ReentrantLock());
        deadlock(lone, body -> Server.daemon("platform", body), new ReentrantLock(), new Object());
        deadlock(lone, pool, new Object(), new Object());
    }
}
