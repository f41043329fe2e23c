// What JVMTI tells an agent that was loaded late, of classes, methods, threads, locks and modules.
import java.lang.reflect.Method;
import java.util.List;

class Main {
    static native void describeClass(Class<?> type);
    static native void describeMethod(Method method);
    static native void describeThread(Thread thread);
    static native void describeGroup(ThreadGroup group);
    static native void describeLock(Object lock);
    static native void follow(Thread thread);
    static native void suspend(Thread thread);
    static native void resume(Thread thread);
    static native void interrupt(Thread thread);
    static native void runAgent(Thread thread);
    static native boolean open(Module module, Module to);

    protected static final class Late implements Runnable, Cloneable {
        static volatile long count;
        private List<String> names;

        public void run() {
            assert names == null;
        }
    }

    static final Object LOCK = new Object();
    static volatile long rounds;
    static volatile boolean spins = true;

    static <T> double sum(long a, T b, double c) {
        double sum = a + c;
        return sum;
    }

    static void inlined(boolean last) {
        if (last)
            describeThread(Thread.currentThread());
    }

    static void work() {
        while (spins)
            rounds++;
        synchronized (LOCK) {
            try {
                LOCK.wait();
            } catch (InterruptedException e) {
                System.out.println("interrupted");
            }
        }
    }

    static void threads() throws InterruptedException {
        ThreadGroup group = new ThreadGroup("workers"), inner = new ThreadGroup(group, "inner");
        Thread worker = new Thread(group, Main::work, "worker");
        describeThread(worker);
        suspend(worker);
        worker.start();
        while (rounds < 100_000)
            Thread.sleep(1);
        follow(worker);
        describeGroup(inner.getParent());
        suspend(worker);
        suspend(worker);
        long before = rounds;
        Thread.sleep(20);
        System.out.println("it stands still: " + (rounds == before));
        resume(worker);
        resume(worker);
        spins = false;
        while (worker.getState() != Thread.State.WAITING)
            Thread.sleep(1);
        synchronized (LOCK) {
            describeLock(LOCK);
            describeThread(worker);
        }
        interrupt(worker);
        worker.join();
        describeThread(worker);
        runAgent(new Thread("agent"));
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("queries");
        describeClass(Late.class);
        Class.forName("Main$Late");
        for (Class<?> type : List.of(Late.class, Runnable.class, int[].class, int.class))
            describeClass(type);
        describeMethod(Main.class.getDeclaredMethod("sum", long.class, Object.class, double.class));
        describeMethod(Main.class.getDeclaredMethod("follow", Thread.class));
        for (int i = 1; i <= 20_000; i++)
            inlined(i == 20_000);
        threads();
        Module base = Object.class.getModule(), own = Main.class.getModule();
        System.out.println(open(base, own) + " " + base.isOpen("java.lang", own));
    }
}
