// releases: 21-
// flags: --enable-preview
// Scoped values follow a virtual thread between carriers, and survive a stack overflow.
import static lib.Check.*;

import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

class Main {
    static final ScopedValue<Integer> VALUE = ScopedValue.newInstance();
    static final AtomicInteger wrong = new AtomicInteger();

    static void expect(int value) {
        if (VALUE.get() != value) wrong.incrementAndGet();
    }

    static void overflow(int level) {
        try {
            ScopedValue.where(VALUE, level + 1).run(() -> overflow(level + 1));
        } catch (StackOverflowError e) {
            // This may overflow again, and then the level beneath checks its own.
        }
        expect(level);
    }

    static void recurse() { recurse(); }

    static void nest(int depth, Runnable action) {
        if (depth > 0) nest(depth - 1, action);
        else action.run();
    }

    public static void main(String[] args) throws Throwable {
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 20; i++) {
                int own = i;
                executor.submit(() -> ScopedValue.where(VALUE, own).run(() -> {
                    for (int round = 0; round < 100; round++) {
                        ScopedValue.where(VALUE, -own).run(() -> {
                            Thread.yield();
                            expect(-own);
                        });
                        expect(own);
                    }
                }));
            }
        }
        show("wrong after yields", wrong, VALUE.isBound());

        Thread.ofVirtual().start(() -> ScopedValue.where(VALUE, 7).run(() -> nest(50, () -> {
            Thread.yield();
            show("bound beneath the frames on the stack", outcome(() -> {
                recurse();
                return null;
            }), VALUE.get());
        }))).join();

        Thread small = new Thread(null, () -> ScopedValue.where(VALUE, 0).run(() -> overflow(0)), "small", 200_000);
        small.start();
        small.join();
        show("wrong after overflows", wrong);
    }
}
