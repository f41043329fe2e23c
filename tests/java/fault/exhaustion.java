// Running out of something gives an exception, and the VM goes on once there is enough again.
import static lib.Check.*;

import java.io.*;
import java.lang.reflect.Field;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

class Main {
    static void report(String label, Action action) {
        try {
            action.run();
            show(label, "done");
        } catch (Throwable t) {
            show(label, t.toString().replaceAll("\\d{4,}", "N"));
        }
    }

    static void descriptors() throws Exception {
        ServerSocketChannel server = ServerSocketChannel.open().bind(new InetSocketAddress("127.0.0.1", 0));
        SocketChannel client = SocketChannel.open(server.getLocalAddress());
        List<Closeable> open = new ArrayList<>();
        report("files", () -> {
            for (;;) open.add(new FileInputStream("/dev/null"));
        });
        report("accept", () -> server.accept());
        report("socket", () -> SocketChannel.open());
        report("a class of the JDK", () -> new java.text.ChoiceFormat("0#none"));
        report("a collection and a thread", () -> spawn(System::gc).join());
        for (Closeable file : open) file.close();
        report("afterwards", () -> server.accept().close());
        client.close();
    }

    static void pipes() throws Exception {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        report("pipe", () -> pipe.sink().write(ByteBuffer.allocate(1)));
        report("file size", () -> Files.write(Path.of("large"), new byte[4 << 20]));
    }

    static void memory() {
        List<Object> kept = new ArrayList<>();
        report("heap", () -> {
            try {
                for (;;) kept.add(new long[1 << 14]);
            } finally {
                kept.clear();
            }
        });
        report("direct", () -> {
            for (;;) kept.add(ByteBuffer.allocateDirect(1 << 20));
        });
        kept.clear();
        report("afterwards", () -> ByteBuffer.allocateDirect(1 << 20));
    }

    /** Leaves the process 300 MB more than it has mapped. */
    static void limitAddressSpace() throws Exception {
        long pages = Long.parseLong(Files.readAllLines(Path.of("/proc/self/statm")).get(0).split(" ")[0]);
        new ProcessBuilder("prlimit", "--pid=" + ProcessHandle.current().pid(),
                "--as=" + (pages * unsafe().pageSize() + (300 << 20))).inheritIO().start().waitFor();
    }

    static sun.misc.Unsafe unsafe() throws Exception {
        Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        return (sun.misc.Unsafe) field.get(null);
    }

    static void addressSpace() throws Exception {
        limitAddressSpace();
        report("native", () -> unsafe().allocateMemory(1 << 30));
        CountDownLatch release = new CountDownLatch(1);
        List<Thread> threads = new ArrayList<>();
        report("threads", () -> {
            while (threads.size() < 1000) {
                Thread thread = new Thread(null, new FutureTask<>(() -> release.await(1, TimeUnit.HOURS)), "", 64 << 20);
                thread.start();
                threads.add(thread);
            }
        });
        report("the first collection", () -> System.gc());
        release.countDown();
        for (Thread thread : threads) thread.join();
        report("mapping", () -> FileChannel.open(Path.of("sparse")).map(FileChannel.MapMode.READ_ONLY, 0, 1 << 30));
        report("afterwards", () -> spawn(() -> churn(50)).join());
    }

    public static void main(String[] args) throws Throwable {
        if (args.length > 0) {
            addressSpace();
            return;
        }
        pipes();
        descriptors();
        memory();
    }
}
