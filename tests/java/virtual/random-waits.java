// releases: 21-
// Seeded mixes of locking, waiting, interrupting and looking at stacks, by virtual and platform threads. An argument
// gives the number of rounds.
import static lib.Check.*;

import java.util.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

class Main {
    static final class Account {
        long count;
        Thread owner;
    }

    static final Account[] accounts = {new Account(), new Account(), new Account()};
    static final Thread[] threads = new Thread[14];
    static final AtomicLong added = new AtomicLong(), wrong = new AtomicLong();

    static void check(boolean holds) {
        if (!holds) wrong.incrementAndGet();
    }

    /** Takes locks in one order, and waits only on the first that it holds alone, so nothing can deadlock. */
    static long step(Random random, int depth, int lowest) {
        long wide = random.nextLong();
        String text = Long.toString(wide);
        double real = wide / 3.0;
        int choice = random.nextInt(depth > 0 ? 9 : 4);
        if (choice == 0) Thread.yield();
        else if (choice == 1) LockSupport.parkNanos(1000);
        else if (choice == 2) threads[random.nextInt(threads.length)].interrupt();
        else if (choice == 3) sink = random.nextInt(20) == 0 ? threads[random.nextInt(threads.length)].getStackTrace() : new byte[300];
        else if (choice < 7 || lowest == accounts.length) step(random, depth - 1, lowest);
        else lock(random, depth, lowest);
        check(Long.parseLong(text) == wide && real == wide / 3.0);
        return wide;
    }

    static void lock(Random random, int depth, int lowest) {
        int index = lowest + random.nextInt(accounts.length - lowest);
        Account account = accounts[index];
        synchronized (account) {
            if (lowest == 0 && random.nextInt(3) == 0) outcome(() -> {
                account.wait(1);
                return null;
            });
            check(account.owner == null && Thread.holdsLock(account));
            account.owner = Thread.currentThread();
            long seen = account.count;
            step(random, depth - 1, index + 1);
            account.count = seen + 1;
            check(account.owner == Thread.currentThread());
            account.owner = null;
            if (random.nextBoolean()) account.notify();
            else account.notifyAll();
        }
        check(!Thread.holdsLock(account));
        added.incrementAndGet();
    }

    public static void main(String[] args) throws Throwable {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 250;
        for (int i = 0; i < threads.length; i++) {
            Random random = new Random(i);
            threads[i] = (i < 2 ? Thread.ofPlatform() : Thread.ofVirtual()).unstarted(() -> {
                for (int round = 0; round < rounds; round++) step(random, 12, 0);
            });
        }
        for (Thread thread : threads) thread.start();
        for (Thread thread : threads) thread.join();
        show("added", added, Arrays.stream(accounts).mapToLong(account -> account.count).sum());
        show("wrong", wrong);
    }
}
