// releases: 21-
// A virtual thread that is parked in code which has since been replaced goes on in it, after classes were unloaded.
import static lib.Check.*;

import java.lang.ref.WeakReference;
import java.util.concurrent.*;
import lib.Gen;

class Main {
    static int base;

    static int work(int phase, int x, Semaphore gate) {
        int value = switch (phase) {
            case 0 -> base + x;
            case 1 -> base - x;
            case 2 -> base ^ x;
            default -> base | x;
        };
        gate.acquireUninterruptibly();
        return value * 3 + phase;
    }

    static WeakReference<Object> doomedClass() throws Throwable {
        return new WeakReference<>(Gen.load(Gen.of("public Doomed").ctor()).create("Doomed").getClass());
    }

    public static void main(String[] args) throws Throwable {
        Semaphore open = new Semaphore(Integer.MAX_VALUE), closed = new Semaphore(0);
        FutureTask<?>[] parked = new FutureTask<?>[4];
        for (int phase = 0; phase < parked.length; phase++) {
            int now = phase;
            for (int i = 0; i < 30_000; i++) work(phase, i, open);
            parked[phase] = new FutureTask<>(() -> work(now, 100, closed));
            reach(Thread.startVirtualThread(parked[phase]), Thread.State.WAITING);
        }
        for (int round = 0; round < 3; round++) {
            WeakReference<Object> doomed = doomedClass();
            show("unloaded", afterGc(() -> doomed.get() == null));
            hot("other code takes the room", () -> String.format("%05d %s", 12, java.time.Duration.ofSeconds(90)));
        }
        closed.release(parked.length);
        for (FutureTask<?> task : parked) show("result", task.get());
    }
}
