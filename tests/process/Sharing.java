import java.lang.reflect.Field;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/** Shares its process with C code that has signal handlers, masks, memory and exit handlers of its own. */
class Sharing {
    static native void setHandlers();
    static native void raiseSignals();
    static native void touchGuardedPage();
    static native void visitMasked();
    static native int callPlugin();
    static native long exchange(long block);
    static native void watchExit();
    static native void work(int micros);

    static void readTruncatedFile() throws Exception {
        try (FileChannel file = FileChannel.open(Files.write(Path.of("short"), new byte[1 << 15]),
                StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            MappedByteBuffer bytes = file.map(FileChannel.MapMode.READ_ONLY, 0, 1 << 15);
            file.truncate(0);
            bytes.get(1 << 14);
            Thread.sleep(1);
        } catch (InternalError expected) {
            System.out.println("InternalError");
        }
    }

    static void signals(boolean late) throws Exception {
        if (late) setHandlers();
        raiseSignals();
        readTruncatedFile();
        touchGuardedPage();
        System.out.println("and again");
        touchGuardedPage();
    }

    static void visit() throws Exception {
        readTruncatedFile();
        Process child = new ProcessBuilder("sleep", "20").start();
        child.destroy();
        System.out.println("child: " + child.waitFor());
    }

    static void heaps() throws Exception {
        System.out.println("plugin: " + callPlugin());
        Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        sun.misc.Unsafe unsafe = (sun.misc.Unsafe) field.get(null);
        unsafe.freeMemory(unsafe.reallocateMemory(exchange(unsafe.allocateMemory(100)), 5000));
        System.out.println("exchanged");
    }

    static Thread startDaemon(Runnable body) {
        Thread thread = new Thread(body);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void end(String how) throws Exception {
        watchExit();
        CountDownLatch calling = new CountDownLatch(2);
        for (int micros : new int[] {100, 20_000})
            startDaemon(() -> {
                for (work(0), calling.countDown(); ; ) work(micros);
            });
        calling.await();
        switch (how) {
            case "exit" -> System.exit(5);
            case "halt" -> Runtime.getRuntime().halt(6);
            default -> {}
        }
    }

    static long statusMegabytes(String key) throws Exception {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream().filter(l -> l.startsWith(key)).findAny().get();
        return Long.parseLong(line.replaceAll("\\D", "")) >> 10;
    }

    static int mappings() throws Exception {
        return Files.readAllLines(Path.of("/proc/self/maps")).size();
    }

    /** What is writable and private counts against `ulimit -d`, and is what mlockall fills. */
    static void reservations() throws Exception {
        long data = statusMegabytes("VmData");
        System.out.println("small at first: " + (data < 200));
        int count = 400, mappings = mappings();
        CountDownLatch started = new CountDownLatch(count), never = new CountDownLatch(1);
        for (int i = 0; i < count; i++)
            startDaemon(new FutureTask<>(() -> {
                started.countDown();
                return never.await(1, TimeUnit.HOURS);
            }));
        started.await();
        System.out.println("little for a thread: " + (statusMegabytes("VmData") - data < 2 * count));
        System.out.println("few mappings for a thread: " + (mappings() - mappings < 3 * count));
    }

    static void fill(int length) {
        List<Object> kept = new LinkedList<>();
        try {
            for (;;) kept.add(new byte[length]);
        } catch (OutOfMemoryError expected) {
            long megabytes = (long) kept.size() * length >> 20;
            kept.clear();
            System.out.println("full within the limit: " + (megabytes > 50 && megabytes < 256));
        }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("sharing");
        switch (args[0]) {
            case "signals" -> signals(args[1].equals("late"));
            case "mask" -> visitMasked();
            case "heaps" -> heaps();
            case "end" -> end(args[1]);
            case "reservations" -> reservations();
            case "fill" -> fill(Integer.parseInt(args[1]));
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
