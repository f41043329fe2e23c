import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Objects;
import java.util.concurrent.Callable;

/** Repeats a piece of work until it has long been running from the pack. */
class Rounds {
    static final long CPU_MILLIS = Long.getLong("millis", 0);
    static final long CHECK_NANOS = 20_000_000;

    /** Not from ProcessHandle, which reads a file in /proc that an emulator fills with zeros. */
    static long cpuMillis() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime() / 1_000_000;
    }

    /** Prints the result of the first round, which every later one must give too. */
    static void repeat(String name, Callable<Object> round) throws Exception {
        Object first = round.call();
        for (long end = cpuMillis() + CPU_MILLIS; cpuMillis() < end;) {
            for (long start = System.nanoTime(); System.nanoTime() - start < CHECK_NANOS;) {
                Object next = round.call();
                if (!Objects.equals(first, next)) throw new AssertionError(name + ": " + first + ", then " + next);
            }
        }
        System.out.println(name + ": " + first);
    }
}
