package mechanisms;

import static mechanisms.Bench.*;

import java.util.concurrent.locks.ReentrantLock;

/** Monitors and ReentrantLock, alone and under contention. */
final class Locks {
    long total;

    synchronized int identity(int value) { return value; }
    synchronized int nest(int depth) { return depth == 0 ? 0 : nest(depth - 1) + 1; }

    /** Two threads take turns: each waits until `total` has its own parity. */
    synchronized void takeTurn(int parity) throws InterruptedException {
        while (total % 2 != parity) wait();
        total++;
        notify();
    }

    public static void main(String[] args) throws Throwable {
        Locks plain = new Locks(), hashed = new Locks();
        sink = hashed.hashCode();
        time("block", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                synchronized (plain) {
                    sum += i;
                }
            }
            expect(sum, sumBelow(count));
        });
        time("method", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += plain.identity(i);
            expect(sum, sumBelow(count));
        });
        time("method of a hashed object", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += hashed.identity(i);
            expect(sum, sumBelow(count));
        });
        for (int depth : new int[] {2, 50}) {
            time("nested, depth " + depth, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += plain.nest(depth);
                expect(sum, (long) count * depth);
            });
        }
        for (int threads : new int[] {1, 2, 8}) {
            time("monitor, threads " + threads, count -> {
                Locks shared = new Locks();
                inParallel(threads, count, own -> {
                    for (int i = 0; i < own; i++) {
                        synchronized (shared) {
                            shared.total++;
                        }
                    }
                });
                expect(shared.total, (long) threads * count);
            });
            time("ReentrantLock, threads " + threads, count -> {
                Locks shared = new Locks();
                ReentrantLock lock = new ReentrantLock();
                inParallel(threads, count, own -> {
                    for (int i = 0; i < own; i++) {
                        lock.lock();
                        shared.total++;
                        lock.unlock();
                    }
                });
                expect(shared.total, (long) threads * count);
            });
        }
        time("wait and notify", count -> {
            Locks shared = new Locks();
            Thread partner = start(count, own -> {
                for (int i = 0; i < own; i++) shared.takeTurn(1);
            });
            for (int i = 0; i < count; i++) shared.takeTurn(0);
            partner.join();
            expect(shared.total, 2L * count);
        });
    }
}
