import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Deflater;

/** A program for -Xprof. It spends known amounts of its threads' CPU time, so a busy machine changes nothing. */
public class Profiled {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final long MILLIS = 1_000_000;
    static volatile int sink;

    static int stir(int value) {
        for (int i = 0; i < 50; i++) value = value * 31 + i;
        return value;
    }

    public static void burn(long nanos) {
        for (long end = THREADS.getCurrentThreadCpuTime() + nanos; THREADS.getCurrentThreadCpuTime() < end;) {
            int value = 0;
            for (int i = 0; i < 200; i++) value = stir(value);
            sink = value;
        }
    }

    static void seventy(long nanos) { burn(7 * nanos); }

    static void thirty(long nanos) { burn(3 * nanos); }

    static void asleep() {
        while (true) LockSupport.park();
    }

    static Thread start(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** A virtual thread cannot read its CPU time. */
    static void yielding() {
        for (int i = 0; i < 100_000; i++) {
            sink = stir(i);
            Thread.yield();
        }
    }

    static void descend(int depth) {
        if (depth == 0) burn(100 * MILLIS);
        else descend(depth - 1);
    }

    /** One long call of a native method. */
    static void compress(int size) {
        byte[] input = new byte[size];
        Random random = new Random(1);
        for (int i = 0; i < 1 << 16; i++) input[i] = (byte) random.nextInt(2);
        for (int filled = 1 << 16; filled < size; filled *= 2) System.arraycopy(input, 0, input, filled, filled);
        Deflater deflater = new Deflater(9);
        deflater.setInput(input);
        deflater.finish();
        deflater.deflate(new byte[size]);
    }

    /** Its method's name is replaced by another of as many bytes. */
    public static class Guest implements Runnable {
        public void run() { placeholder_for_a_name_that_javac_would_refuse(); }

        static void placeholder_for_a_name_that_javac_would_refuse() { burn(30 * MILLIS); }
    }

    static class GuestLoader extends ClassLoader {
        void run() throws Exception {
            try (InputStream in = Profiled.class.getResourceAsStream("Profiled$Guest.class")) {
                // A line break, markup, and U+1F600 and NUL in modified UTF-8.
                String name = "\"' &amp\\\n\u00ed\u00a0\u00bd\u00ed\u00b8\u0080\u00c0\u0080";
                String placeholder = "placeholder_for_a_name_that_javac_would_refuse";
                byte[] bytes = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1)
                        .replace(placeholder, name + "_".repeat(placeholder.length() - name.length()))
                        .getBytes(StandardCharsets.ISO_8859_1);
                ((Runnable) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance()).run();
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "split" -> {
                start(Profiled::asleep);
                for (int round = 0; round < 4; round++) {
                    seventy(25 * MILLIS);
                    thirty(25 * MILLIS);
                }
            }
            case "threads" -> {
                // Both take about as long by the wall clock.
                Thread other = start(() -> {
                    for (int i = 0; i < 200; i++) {
                        thirty(MILLIS / 2);
                        LockSupport.parkNanos(2 * MILLIS);
                    }
                });
                seventy(100 * MILLIS);
                other.join();
            }
            case "virtual" -> {
                ExecutorService executor =
                        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
                Callable<Object> task = Executors.callable(Profiled::yielding);
                for (Future<Object> result : executor.invokeAll(List.of(task, task, task))) result.get();
            }
            case "short" -> {
                for (int i = 0; i < 400; i++) start(() -> burn(MILLIS)).join();
            }
            case "native" -> {
                compress(1 << 16);
                for (long end = THREADS.getCurrentThreadCpuTime() + 100 * MILLIS;
                        THREADS.getCurrentThreadCpuTime() < end;)
                    sink = Thread.currentThread().getStackTrace().length;
            }
            case "stuck" -> {
                long id = start(() -> compress(1 << 26)).getId();
                while (THREADS.getThreadCpuTime(id) < 400 * MILLIS) Thread.sleep(10);
                System.exit(0);
            }
            case "deep" -> descend(3000);
            case "unload" -> {
                for (int i = 0; i < 4; i++) {
                    new GuestLoader().run();
                    System.gc();
                }
            }
            default -> {
                burn(100 * MILLIS);
                if (arguments[0].equals("exit")) System.exit(3);
                if (arguments[0].equals("halt")) Runtime.getRuntime().halt(4);
                if (arguments[0].equals("throw")) throw new IllegalStateException();
                new ProcessBuilder("sh", "-c", "kill -TERM $PPID").start();
                asleep();
            }
        }
    }
}
