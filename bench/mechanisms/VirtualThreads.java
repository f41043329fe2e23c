// release: 21
package mechanisms;

import static mechanisms.Bench.*;

import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Starting virtual threads, and switching between them. */
final class VirtualThreads {
    static Thread virtual(int count, Loop loop) {
        return Thread.ofVirtual().unstarted(() -> {
            try {
                loop.run(count);
            } catch (Throwable e) {
                e.printStackTrace();
                System.exit(1);
            }
        });
    }

    static void runAll(Thread... threads) throws InterruptedException {
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
    }

    static void atDepth(int depth, int count, Loop loop) throws Throwable {
        if (depth > 0) atDepth(depth - 1, count, loop);
        else loop.run(count);
    }

    /** One operation is there and back. */
    static void parkInTurn(int depth, int laps) throws InterruptedException {
        AtomicLong turn = new AtomicLong();
        Thread[] pair = new Thread[2];
        for (int i = 0; i < 2; i++) {
            int place = i;
            pair[i] = virtual(laps, all -> atDepth(depth, all, count -> {
                for (long lap = 0; lap < count; lap++) {
                    while (turn.get() != 2 * lap + place) LockSupport.park();
                    turn.incrementAndGet();
                    LockSupport.unpark(pair[1 - place]);
                }
            }));
        }
        runAll(pair);
        expect(turn.get(), 2L * laps);
    }

    static void queueInTurn(BlockingQueue<Integer> there, BlockingQueue<Integer> back, int laps) throws InterruptedException {
        runAll(virtual(laps, count -> {
            for (int i = 0; i < count; i++) back.put(there.take() + 1);
        }), virtual(laps, count -> {
            int value = 0;
            for (int i = 0; i < count; i++) {
                there.put(value);
                value = back.take();
            }
            expect(value, count);
        }));
    }

    static void waitInTurn(int laps) throws InterruptedException {
        long[] turn = {0};
        Thread[] pair = new Thread[2];
        for (int i = 0; i < 2; i++) {
            int place = i;
            pair[i] = virtual(laps, count -> {
                synchronized (turn) {
                    for (long lap = 0; lap < count; lap++) {
                        while (turn[0] != 2 * lap + place) turn.wait();
                        turn[0]++;
                        turn.notify();
                    }
                }
            });
        }
        runAll(pair);
        expect(turn[0], 2L * laps);
    }

    public static void main(String[] args) throws Throwable {
        time("start and end", count -> {
            AtomicLong ran = new AtomicLong();
            try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 0; i < count; i++) executor.execute(ran::incrementAndGet);
            }
            expect(ran.get(), count);
        });
        time("yield", laps -> runAll(virtual(laps, count -> {
            for (int i = 0; i < count; i++) Thread.yield();
        })));
        for (int depth : new int[] {0, 1000})
            time("park and unpark, at depth " + depth, count -> parkInTurn(depth, count));
        time("SynchronousQueue", count -> queueInTurn(new SynchronousQueue<>(), new SynchronousQueue<>(), count));
        time("ArrayBlockingQueue", count -> queueInTurn(new ArrayBlockingQueue<>(1), new ArrayBlockingQueue<>(1), count));
        time("wait and notify", VirtualThreads::waitInTurn);
        time("yield beneath 100 new frames", laps -> runAll(virtual(laps, count -> {
            for (int i = 0; i < count; i++) atDepth(100, 0, none -> Thread.yield());
        })));
    }
}
