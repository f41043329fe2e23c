// releases: 21-
// A suspended frame keeps its class and its code, however hot, until it has returned.
import static lib.Check.*;

import java.lang.ref.WeakReference;
import java.util.concurrent.*;
import java.util.function.IntUnaryOperator;
import lib.Loader;

class Main {
    public static class Plugin implements Callable<Long> {
        public static long sum(IntUnaryOperator pause) {
            long total = 0;
            for (int i = 0; i < 20_000; i++) total += pause.applyAsInt(i) * 3L;
            return total;
        }

        public static IntUnaryOperator pause;

        public Long call() { return sum(pause); }
    }

    static final Semaphore resumed = new Semaphore(0), suspended = new Semaphore(0);

    static int pause(int round) {
        if (round % 4000 == 3999) {
            suspended.release();
            resumed.acquireUninterruptibly();
        }
        return round;
    }

    static WeakReference<Loader> start(CompletableFuture<Long> result) throws Exception {
        Loader loader = new Loader().copy("Main$Plugin");
        loader.loadClass("Main$Plugin").getField("pause").set(null, (IntUnaryOperator) Main::pause);
        Object[] plugin = {loader.create("Main$Plugin")};
        Thread.ofVirtual().start(() -> result.complete(Long.valueOf(outcome(() -> take(plugin).call()))));
        return new WeakReference<>(loader);
    }

    static Callable<?> take(Object[] holder) {
        Object taken = holder[0];
        holder[0] = null;
        return (Callable<?>) taken;
    }

    public static void main(String[] args) throws Throwable {
        CompletableFuture<Long> result = new CompletableFuture<>();
        WeakReference<Loader> loader = start(result);
        for (int i = 0; i < 5; i++) {
            suspended.acquire();
            // Another class dies, so that code is freed while the frame is frozen.
            new Loader().copy("Main$Plugin").create("Main$Plugin");
            System.gc();
            System.gc();
            show("kept", loader.get() != null);
            resumed.release();
        }
        show("result", result.get());
        show("unloaded", afterGc(() -> loader.get() == null));
    }
}
