// releases: 21-
// Stack traces, stack walks and thread dumps of virtual threads, running and suspended.
import static lib.Check.*;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.*;
import javax.management.ObjectName;

class Main {
    static volatile boolean spinning, released;

    static void nest(int depth, Runnable action) {
        if (depth > 0) nest(depth - 1, action);
        else action.run();
    }

    static String summary(Stream<StackTraceElement> frames) {
        List<StackTraceElement> all = frames.toList();
        return all.stream().filter(frame -> frame.getMethodName().equals("nest")).count() + " nested, ends in "
                + all.getLast().getClassName() + "." + all.getLast().getMethodName();
    }

    static void park() {
        while (!released) LockSupport.park(Main.class);
    }

    public static void main(String[] args) throws Throwable {
        // After a yield most frames are still on the heap.
        Thread.ofVirtual().start(() -> nest(40, () -> {
            Thread.yield();
            show("throwable", summary(Arrays.stream(new Throwable().getStackTrace())));
            Thread.yield();
            show("walker", StackWalker.getInstance().<String>walk(frames -> summary(frames.map(frame -> {
                churn(1);
                return frame.toStackTraceElement();
            }))));
            show("own", summary(Arrays.stream(Thread.currentThread().getStackTrace())));
        })).join();

        Thread parked = Thread.ofVirtual().name("parked one").start(() -> nest(30, Main::park));
        reach(parked, Thread.State.WAITING);
        System.gc();
        show("suspended", parked.getStackTrace()[0].getMethodName(), summary(Arrays.stream(parked.getStackTrace())));

        Thread busy = Thread.ofVirtual().name("busy one").start(() -> nest(20, () -> {
            Thread.yield();
            synchronized (Main.class) {
                spinning = true;
                while (!released) Thread.onSpinWait();
            }
        }));
        eventually(() -> spinning);
        show("running", summary(Arrays.stream(busy.getStackTrace())));
        show("carriers show their own frames", Thread.getAllStackTraces().values().stream().flatMap(Arrays::stream)
                .noneMatch(frame -> frame.getMethodName().equals("nest")));

        String printed = (String) ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "threadPrint", new Object[] {null}, new String[] {String[].class.getName()});
        show("carried", printed.contains("Carrying virtual thread #" + busy.threadId()));

        Path folder = Files.createTempDirectory("dump"), file = folder.resolve("threads.txt");
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        String dump = Files.readString(file);
        Files.delete(file);
        Files.delete(folder);
        for (String name : List.of("parked one", "busy one")) {
            String entry = Arrays.stream(dump.split("\n\n")).filter(text -> text.contains(name)).findFirst().get();
            show(name, entry.lines().filter(line -> line.contains("Main.nest")).count(), entry.contains(" WAITING"),
                    entry.contains("parking to wait for <java.lang.Class"), entry.contains("locked <java.lang.Class"));
        }
        released = true;
        LockSupport.unpark(parked);
        parked.join();
        busy.join();
        show("ended", parked.getStackTrace().length);
    }
}
