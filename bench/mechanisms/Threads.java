package mechanisms;

import static mechanisms.Bench.*;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Starting threads, and parking and unparking them. */
final class Threads {
    /** Passes a token around a ring of threads `laps` times; each parks until its turn. */
    static void passAround(int size, int laps) throws InterruptedException {
        AtomicLong turn = new AtomicLong(-1);
        Thread[] ring = new Thread[size];
        for (int i = 0; i < size; i++) {
            int place = i;
            ring[i] = start(laps, count -> {
                for (long lap = 0; lap < count; lap++) {
                    while (turn.get() != lap * size + place) LockSupport.park();
                    turn.incrementAndGet();
                    LockSupport.unpark(ring[(place + 1) % size]);
                }
            });
        }
        turn.set(0);
        LockSupport.unpark(ring[0]);
        for (Thread thread : ring) thread.join();
        expect(turn.get(), (long) laps * size);
    }

    public static void main(String[] args) throws Throwable {
        for (int threads : new int[] {1, 64}) {
            time("start and join " + threads, count -> {
                AtomicLong ran = new AtomicLong();
                for (int i = 0; i < count; i++) inParallel(threads, 1, ran::addAndGet);
                expect(ran.get(), (long) threads * count);
            });
        }
        time("park with a permit", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                LockSupport.unpark(Thread.currentThread());
                LockSupport.park();
                sum += i;
            }
            expect(sum, sumBelow(count));
        });
        for (int size : new int[] {2, 16}) {
            time("park and unpark, ring of " + size, count -> passAround(size, count));
        }
        ThreadLocal<Integer> local = ThreadLocal.withInitial(() -> 1);
        time("ThreadLocal", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += local.get();
            expect(sum, count);
        });
    }
}
