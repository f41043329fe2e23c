import java.io.FileInputStream;
import java.math.BigInteger;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/** The program that is debugged. A comment names each line that the debugger looks for. */
public class Target {
    static final int ROUNDS = 60_000;

    record Pair(int a, int b) {}

    static class Counter {
        int count;
        static String label = "none";

        synchronized int add(int more) {
            count += more; // add
            return count;
        }
    }

    static final Counter COUNTER = new Counter();
    static final Object LOCK = new Object();
    static int stops;
    static volatile boolean contentionSeen, unloadingSeen, hasDescended;

    /** The debugger stops here before each scene, and after the last. */
    static void between() {
        stops++; // between
    }

    /** It has a breakpoint from the start, so its callers call it, and are optimised around the call. */
    static int probe(boolean now, int value) {
        if (now)
            stops++; // probe
        return value;
    }

    /** Gives the optimiser's thread its time. */
    static void nap(int round) {
        if (round % 10_000 == 0) // nap
            LockSupport.parkNanos(3_000_000);
    }

    static int leaf(int x) {
        int unread = x * 3;
        Pair pair = new Pair(x, 7); // leaf
        int sum = pair.a() + pair.b();
        return sum; // leaf end
    }

    static long inner(int x, boolean last) {
        long wide = x * 5_000_000_000L;
        double real = x / 4.0;
        float half = x / 2f;
        char letter = (char) ('a' + x % 26);
        String text = "constant";
        Pair pair = new Pair(x, 1);
        int factor = 2;
        int probed = probe(last, x); // inner
        return (long) probed * factor + text.length() + pair.b(); // inner end
    }

    static long outer() {
        long result = 0;
        int bonus = 0;
        for (int i = 1; i <= ROUNDS; i++) {
            nap(i);
            boolean last = i == ROUNDS;
            result = inner(i, last); // outer
        }
        return result + bonus;
    }

    static void locals() {
        System.out.println("result " + outer());
    }

    static void stepping() {
        System.out.println("result " + outer());
    }

    static void lateBreakpoint() {
        long total = 0;
        for (int i = 1; i <= ROUNDS + 1; i++) {
            nap(i);
            total += leaf(i);
            probe(i == ROUNDS, i);
        }
        System.out.println("total " + total);
    }

    static void spinning() {
        long rounds = 0, twice = 0;
        boolean done = false;
        while (!done) {
            twice += 2; // spin
            rounds++;
        }
        System.out.println("left the loop " + (twice == 2 * rounds));
    }

    static void intrinsic() {
        int most = 0;
        for (int i = 1; i <= ROUNDS + 1; i++) {
            nap(i);
            most = Math.max(most, i);
            probe(i == ROUNDS, i);
        }
        System.out.println("most " + most);
    }

    static void beneathIntrinsic() {
        Random random = new Random(1);
        int drawn = 0;
        for (int i = 1; i <= ROUNDS + 2; i++) {
            nap(i);
            drawn = random.nextInt();
            probe(i == ROUNDS, i);
        }
        System.out.println("drawn " + drawn);
    }

    static int element(int[] values, int index) {
        int doubled = index * 2;
        return values[index]; // element
    }

    static synchronized int locked(int[] values, int index) {
        return element(values, index);
    }

    static void exceptions() throws InterruptedException {
        int[] values = new int[ROUNDS];
        try {
            for (int i = 0; ; i++) {
                nap(i);
                locked(values, i);
            }
        } catch (ArrayIndexOutOfBoundsException e) { // catch
            System.out.println("caught");
        }
        Thread thread = new Thread(() -> element(null, 4), "thrower");
        thread.setUncaughtExceptionHandler((dying, e) -> System.out.println("uncaught"));
        thread.start();
        thread.join();
    }

    static void fields() {
        for (int i = 1; i <= ROUNDS + 1; i++) {
            nap(i);
            COUNTER.add(1);
            probe(i == ROUNDS, i);
        }
        Counter.label = "some"; // label
    }

    static void nativeFields() throws Exception {
        new FileInputStream("/dev/null").close();
        probe(true, 0);
        FileInputStream stream = new FileInputStream("/dev/null");
        System.out.println("read " + stream.read());
        probe(true, 0);
        stream.close();
    }

    static void methods() {
        for (int i = 1; i <= ROUNDS + 1; i++) {
            nap(i);
            leaf(i);
            probe(i == ROUNDS, i);
        }
        describe(2.5, "x");
        synchronized (LOCK) {
            LOCK.notifyAll();
        }
    }

    static String describe(double number, String unit) {
        return number + unit;
    }

    static void firstCall() {
        BigInteger base = BigInteger.valueOf(3), power = BigInteger.valueOf(200), modulus = BigInteger.valueOf(1001);
        probe(true, 0);
    }

    static void calls() {
        probe(true, 0);
        System.out.println("sees the agent " + Thread.getAllStackTraces().keySet().toString().contains("JDWP"));
    }

    static int nested(int value) {
        synchronized (LOCK) {
            value++;
            return COUNTER.add(value); // nested
        }
    }

    static void popping() {
        COUNTER.count = 0;
        System.out.println("result " + outer());
        System.out.println("count " + nested(10) + " " + Thread.holdsLock(LOCK) + " " + Thread.holdsLock(COUNTER));
    }

    static void returning() {
        System.out.println("result " + outer());
        System.out.println("count " + nested(10) + " " + Thread.holdsLock(LOCK) + " " + Thread.holdsLock(COUNTER));
    }

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state)
            LockSupport.parkNanos(1_000_000);
    }

    static void monitors() throws InterruptedException {
        Thread rival = new Thread(() -> {
            synchronized (LOCK) {
                stops++;
            }
        }, "rival");
        synchronized (LOCK) {
            LOCK.wait(1);
            rival.start();
            while (!contentionSeen)
                LockSupport.parkNanos(1_000_000);
            await(rival, Thread.State.BLOCKED);
            LockSupport.parkNanos(100_000_000); // HotSpot shows that state while the event is still being sent.
            probe(true, 0);
        }
        rival.join();
    }

    static int guarded(int value) {
        synchronized (LOCK) {
            return value + 1;
        }
    }

    /** Has another thread hold the lock until the caller is blocked. */
    static void obstruct() throws InterruptedException {
        Thread main = Thread.currentThread();
        CountDownLatch held = new CountDownLatch(1);
        Thread holder = new Thread(() -> {
            synchronized (LOCK) {
                held.countDown();
                while (main.getState() != Thread.State.BLOCKED || !main.getStackTrace()[0].getMethodName().equals("guarded"))
                    LockSupport.parkNanos(1_000_000);
                probe(true, 0);
            }
        }, "holder");
        holder.start();
        held.await();
    }

    static void blocked() throws InterruptedException {
        int last = 0;
        for (int i = 1; i <= ROUNDS; i++) {
            nap(i);
            if (i == 1 || i == ROUNDS)
                obstruct();
            last = guarded(i);
        }
        System.out.println("last " + last);
    }

    /** Nothing in its `try` can throw. */
    static synchronized String careful(int value) {
        String stage = "none";
        try {
            stage = "first"; // first
            stage = "second"; // second
            value++;
        } catch (IllegalStateException e) {
            return "stopped " + e.getMessage() + " after " + stage + " with " + value;
        }
        return stage; // careful end
    }

    static void stopping() {
        for (int i = 1; i <= ROUNDS + 3; i++) {
            nap(i);
            try {
                String said = careful(i);
                if (i > ROUNDS)
                    System.out.println(said);
            } catch (IllegalStateException e) {
                System.out.println("its caller is stopped, and holds the lock " + Thread.holdsLock(Target.class));
            }
            probe(i == ROUNDS, i);
        }
        Thread.interrupted();
    }

    static class Greeter {
        static String greet() {
            return "before"; // greet
        }
    }

    static void swapping() {
        String said = null;
        for (int i = 1; i <= ROUNDS + 1; i++) {
            nap(i);
            said = Greeter.greet();
            probe(i == ROUNDS, i);
        }
        System.out.println("said " + said);
    }

    static class Marked {}

    static void instances() {
        Marked[] all = {new Marked(), new Marked(), new Marked()};
        new Marked();
        probe(true, all.length);
    }

    static class Doomed {}

    static class Orphanage extends ClassLoader {
        Orphanage() throws Exception {
            super(null);
            byte[] bytes = Target.class.getResourceAsStream("Target$Doomed.class").readAllBytes();
            Class.forName(defineClass(null, bytes, 0, bytes.length).getName(), true, this);
        }
    }

    static void unloading() throws Exception {
        new Orphanage();
        while (!unloadingSeen) {
            System.gc();
            probe(true, 0);
        }
    }

    static int descend(int depth, CountDownLatch latch) throws InterruptedException {
        int mine = depth * 10;
        hasDescended = depth == 0;
        if (depth == 0)
            latch.await();
        else
            mine += descend(depth - 1, latch); // descend
        return mine; // descend end
    }

    static Thread startVirtual(Runnable body) throws Exception {
        return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, body);
    }

    static void virtualStopping() throws Exception {
        startVirtual(Target::stopping).join();
    }

    static void virtual() throws Exception {
        CountDownLatch latch = new CountDownLatch(1);
        Runnable body = () -> {
            try {
                System.out.println("result " + outer());
                System.out.println("sum " + descend(20, latch));
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        };
        Thread thread = startVirtual(body);
        while (!hasDescended) // It may wait for a lock on its way.
            LockSupport.parkNanos(1_000_000);
        await(thread, Thread.State.WAITING);
        probe(true, 0);
        latch.countDown();
        thread.join();
    }

    static void virtualLocals() throws Exception {
        virtual();
    }

    public static void main(String[] scenes) throws Exception {
        for (String scene : scenes) {
            between();
            Target.class.getDeclaredMethod(scene).invoke(null);
        }
        between();
    }
}
