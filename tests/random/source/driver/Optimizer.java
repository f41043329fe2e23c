package source.driver;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.util.concurrent.locks.LockSupport;

/**
 * Waits for Weft's background optimiser, if run with -Dawait=true. A program lasts only milliseconds, so on a busy
 * machine it would otherwise end in first-level code.
 *
 * <p>The optimiser's thread sleeps when its queue is empty, and is runnable from the moment that work is queued.
 */
public final class Optimizer {
    private static final boolean AWAITED = Boolean.getBoolean("await");
    private static final String NAME = "(Weft optimizer) ";
    private static final long PAUSE_NANOS = 100_000;
    private static final byte[] buffer = new byte[48];
    /** The thread's file in /proc. Null until the VM has started the thread. */
    private static RandomAccessFile status;

    public static void await() {
        if (!AWAITED) return;
        try {
            if (status == null) findThread();
            while (status != null && read(status).contains(NAME + "R")) LockSupport.parkNanos(PAUSE_NANOS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether all waiting so far has been for nothing. */
    static boolean isMissing() { return AWAITED && status == null; }

    private static void findThread() throws IOException {
        for (File task : new File("/proc/self/task").listFiles()) {
            File path = new File(task, "stat");
            try (RandomAccessFile file = new RandomAccessFile(path, "r")) {
                if (read(file).contains(NAME)) status = new RandomAccessFile(path, "r");
            } catch (IOException e) {
                if (task.exists()) throw e; // Else the thread has just ended.
            }
        }
    }

    private static String read(RandomAccessFile file) throws IOException {
        file.seek(0);
        return new String(buffer, 0, file.read(buffer));
    }
}
