import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** Known amounts of work for a flight recording. Each argument names one. */
public class Recorded {
    record Small(long value) {}

    static class Gate {}

    static class Blocker {}

    /** Its name needs a surrogate pair. */
    public static class Guest\ud835\udc9c implements Runnable {
        public void run() {
            for (int i = 0; i < 100; i++) kept = new Guest\ud835\udc9c[1000];
        }
    }

    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    public static volatile Object kept;
    static long sum;

    static void seventy(long nanos) {
        for (long end = THREADS.getCurrentThreadCpuTime() + nanos; THREADS.getCurrentThreadCpuTime() < end;) {
            for (int i = 0; i < 100_000; i++) sum += sum * 31 + i;
        }
    }

    static void thirty(long nanos) {
        for (long end = THREADS.getCurrentThreadCpuTime() + nanos; THREADS.getCurrentThreadCpuTime() < end;) {
            for (int i = 0; i < 100_000; i++) sum ^= sum * 17 + i;
        }
    }

    /** 1 s of CPU time. */
    static void cpu() {
        seventy(700_000_000);
        thirty(300_000_000);
    }

    /** 7,000 bytes in one array. */
    static void largeSeventy() {
        kept = new byte[7000 - 16];
    }

    /** 3,000 bytes in 16 each, and the rest of one. */
    static void smallThirty() {
        for (int i = 0; i < 187; i++) kept = new Small(i);
    }

    /** 600 MB, in a strict rhythm and in objects of very different sizes. */
    static void allocation() {
        for (int i = 0; i < 60_000; i++) {
            largeSeventy();
            smallThirty();
        }
    }

    static void enter(Gate gate) {
        synchronized (gate) {
            sum++;
        }
    }

    static void waits() throws Exception {
        Gate gate = new Gate();
        Thread contender = new Thread(() -> enter(gate), "contender \u00e9");
        synchronized (gate) {
            contender.start();
            while (contender.getState() != Thread.State.BLOCKED) Thread.yield();
            Thread.sleep(60);
        }
        contender.join();
        synchronized (gate) {
            gate.wait(40);
        }
        for (long start = System.nanoTime(), took = 0; took < 50_000_000; took = System.nanoTime() - start) {
            start = System.nanoTime();
            LockSupport.parkNanos(new Blocker(), 50_000_000);
        }
    }

    static void unloading() throws Exception {
        URL[] path = {Recorded.class.getProtectionDomain().getCodeSource().getLocation()};
        for (int i = 0; i < 30; i++) {
            try (URLClassLoader loader = new URLClassLoader("guest", path, null)) {
                ((Runnable) loader.loadClass("Recorded$Guest\ud835\udc9c").getConstructor().newInstance()).run();
            }
            if (i % 10 == 0) System.gc();
        }
    }

    static void virtual() throws Exception {
        CountDownLatch done = new CountDownLatch(1);
        Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, (Runnable) () -> {
            Thread.currentThread().setName("light");
            thirty(0);
            for (int i = 0; i < 3000; i++) largeSeventy();
            done.countDown();
        });
        done.await();
    }

    /** At least 10,000 events. */
    static void naps(long millis) {
        long end = System.nanoTime() + millis * 1_000_000;
        for (int i = 0; i < 10_000 || System.nanoTime() < end; i++) LockSupport.parkNanos(1000);
    }

    public static void main(String[] args) throws Exception {
        for (String name : args) {
            switch (name) {
                case "cpu" -> cpu();
                case "allocation" -> allocation();
                case "waits" -> waits();
                case "unloading" -> unloading();
                case "virtual" -> virtual();
                case "collect" -> System.gc();
                case "api" -> System.out.println(jdk.jfr.FlightRecorder.isAvailable());
                case "exit" -> System.exit(3);
                default -> naps(Long.parseLong(name));
            }
        }
    }
}
