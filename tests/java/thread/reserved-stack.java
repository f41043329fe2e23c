// A stack overflow never leaves a lock half taken, at whatever depth it strikes. A second reader counts itself in the
// lock's state first, and only then, several calls deeper, in a ThreadLocal.
import static lib.Check.*;

import java.util.concurrent.locks.ReentrantReadWriteLock;

class Main {
    static final ReentrantReadWriteLock[] locks = new ReentrantReadWriteLock[200];
    static int used;

    // On the way back from an overflow, each frame has a little more room than the last.
    static void lockWhileUnwinding() {
        try {
            lockWhileUnwinding();
        } catch (StackOverflowError e) {
            // The deepest frames start here.
        }
        if (used < locks.length) locks[used++].readLock().lock();
    }

    static void share(ReentrantReadWriteLock... shared) throws Throwable {
        spawn(() -> {
            for (ReentrantReadWriteLock lock : shared) lock.readLock().lock();
        }).join();
    }

    public static void main(String[] args) throws Throwable {
        ReentrantReadWriteLock first = new ReentrantReadWriteLock();
        share(first);
        first.readLock().lock();
        for (int round = 0; round < 3; round++) {
            used = 0;
            for (int i = 0; i < locks.length; i++) {
                locks[i] = new ReentrantReadWriteLock();
            }
            share(locks);
            lockWhileUnwinding();
            int broken = 0;
            for (ReentrantReadWriteLock lock : locks) broken += lock.getReadLockCount() - 1 - lock.getReadHoldCount();
            show("half taken", broken, "holds of the last", locks[locks.length - 1].getReadHoldCount());
        }
    }
}
