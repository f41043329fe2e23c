// flags: -Djdk.attach.allowAttachSelf=true --add-exports=jdk.attach/sun.tools.attach=ALL-UNNAMED
// Eight threads run a class while it is redefined again and again, by an agent that attaches once they are hot.
// An argument sets the number of redefinitions, and has the memory printed.
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static lib.Check.*;

import com.sun.tools.attach.VirtualMachine;
import java.io.*;
import java.lang.instrument.*;
import java.lang.management.*;
import java.nio.file.*;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.jar.*;
import lib.Loader;

/** Each version has its number in place of the digits. */
class Subject implements IntSupplier {
    static int number() { return 0x7e7e7e7e; }

    /** The two constants are of one version, whatever happens between them. */
    public int getAsInt() {
        int first = 0x7e7e7e7e;
        IntSupplier later = () -> number();
        if (later.getAsInt() < first) throw new AssertionError("a later call ran an earlier version");
        try {
            return first == Integer.parseInt("#######".trim(), 16) ? first : -1;
        } catch (NumberFormatException e) {
            return e.getStackTrace().length > 0 ? first : -1;
        }
    }
}

class Main {
    static final int FIRST = 0x7e7e7e7e, THREADS = 8;
    static volatile Instrumentation instrumentation;
    static volatile int installed = FIRST;
    static volatile boolean done;
    static VirtualMachine self;
    static final AtomicLong calls = new AtomicLong(), wrong = new AtomicLong();

    public static void agentmain(String options, Instrumentation given) { instrumentation = given; }

    static void attach() throws Exception {
        Manifest manifest = new Manifest();
        for (String line : List.of("Manifest-Version=1.0", "Agent-Class=Main", "Can-Redefine-Classes=true"))
            manifest.getMainAttributes().putValue(line.split("=")[0], line.split("=")[1]);
        new JarOutputStream(new FileOutputStream("agent.jar"), manifest).close();
        self = VirtualMachine.attach("" + ProcessHandle.current().pid());
        self.loadAgent(Path.of("agent.jar").toAbsolutePath().toString());
    }

    static byte[] version(String original, int number) {
        String bytes = new String(java.nio.ByteBuffer.allocate(4).putInt(number).array(), ISO_8859_1);
        return original.replace("~~~~", bytes).replace("\0\7#######", "\0\10" + Integer.toHexString(number))
                .getBytes(ISO_8859_1);
    }

    static void work(IntSupplier subject) {
        for (long round = 1; !done; round++) {
            int least = installed, got = round % 64 == 0 ? subject.getAsInt() : Subject.number();
            if (got < least || got > installed + 1) wrong.incrementAndGet();
            if (round % 1024 == 0) {
                calls.addAndGet(1024);
                Thread.yield();
            }
        }
    }

    /** From a histogram: the heap's bean counts whole blocks, and one of those is nearly the bound on growth. */
    static long liveBytes() throws Exception {
        try (InputStream histogram = (InputStream) self.getClass().getMethod("executeJCmd", String.class)
                .invoke(self, "GC.class_histogram")) {
            return new BufferedReader(new InputStreamReader(histogram)).lines().filter(line -> line.startsWith("Total"))
                    .mapToLong(line -> Long.parseLong(line.split(" +")[2])).findAny().orElseThrow();
        }
    }

    static long settledBytes() throws Exception {
        for (int i = 0; i < 3; i++) System.gc();
        return liveBytes() + ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed();
    }

    static String resident() throws Exception {
        return Files.readAllLines(Path.of("/proc/self/status")).stream().filter(l -> l.startsWith("VmRSS")).findAny().get();
    }

    public static void main(String[] args) throws Throwable {
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 400;
        String original = new String(Loader.bytesOf("Subject"), ISO_8859_1);
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) threads[i] = spawn(() -> work(new Subject()));
        eventually(() -> calls.get() > 200_000);
        attach();
        long early = settledBytes(); // The first call loads classes.
        for (int i = 1; i <= count; i++) {
            instrumentation.redefineClasses(new ClassDefinition(Subject.class, version(original, FIRST + i)));
            installed = FIRST + i;
            if (i == count / 4) early = settledBytes();
            if (args.length > 0 && i % (count / 10) == 0) show("after " + i, resident(), calls.get() + " calls");
        }
        long grown = settledBytes() - early;
        done = true;
        for (Thread thread : threads) thread.join();
        show("wrong answers", wrong.get());
        show("last", new Subject().getAsInt() - FIRST == count);
        // HotSpot keeps every constant that a class has ever had. A version that stayed would take 2 KB.
        if (System.getProperty("java.vm.name").contains("Weft") && (args.length > 0 || grown > count * 750L))
            show("grown by", grown);
    }
}
