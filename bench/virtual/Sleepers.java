import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;

/** Starts COUNT virtual threads, which are all asleep at one time. */
public class Sleepers {
    static volatile boolean allStarted;

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]);
        CountDownLatch started = new CountDownLatch(count), ended = new CountDownLatch(count);
        AtomicLong sum = new AtomicLong();
        for (int i = 0; i < count; i++) {
            long own = i;
            Thread.startVirtualThread(() -> {
                started.countDown();
                try {
                    do Thread.sleep(5000);
                    while (!allStarted);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
                sum.addAndGet(own);
                ended.countDown();
            });
        }
        started.await();
        System.gc();
        Runtime runtime = Runtime.getRuntime();
        System.err.println("bytes of heap for each: " + (runtime.totalMemory() - runtime.freeMemory()) / count);
        allStarted = true;
        ended.await();
        System.out.println(count + " threads ended, with sum " + sum);
    }
}
