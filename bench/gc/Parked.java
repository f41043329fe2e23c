import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs Churn beside threads that stay parked, each on a deep stack of references.
 *
 * <pre>java Parked PARKED_THREADS CHURN_ARGUMENTS...</pre>
 */
public final class Parked {
    static final int DEPTH = 100;

    static int descend(int depth, CountDownLatch parked) {
        int[] held = {depth};
        if (depth > 0) return descend(depth - 1, parked) + held[0];
        parked.countDown();
        while (true) LockSupport.park();
    }

    public static void main(String[] args) throws InterruptedException {
        int count = Integer.parseInt(args[0]);
        CountDownLatch parked = new CountDownLatch(count);
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(() -> descend(DEPTH, parked));
            thread.setDaemon(true);
            thread.start();
        }
        parked.await();
        Churn.main(Arrays.copyOfRange(args, 1, args.length));
    }
}
