// In code that runs once, a local keeps its object until it is overwritten, whether or not it is read again.
import static lib.Check.*;

import java.lang.ref.WeakReference;

class Main {
    static WeakReference<Object> first, second;
    static int count;

    static Object watchFirst() {
        Object object = new Object();
        first = new WeakReference<>(object);
        return object;
    }

    static Object watchSecond() {
        Object object = new Object();
        second = new WeakReference<>(object);
        return object;
    }

    static boolean survives(WeakReference<Object> reference) {
        System.gc();
        return reference.get() != null;
    }

    static void neverRead() {
        Object unread = watchFirst();
        show("never read", survives(first));
        unread = null;
        show("set to null", survives(first));
    }

    static void argument(Object unread) { show("an argument", survives(first)); }

    void receiver() { show("the receiver", survives(first)); }

    static void eitherPath(boolean which) {
        Object unread = which ? watchFirst() : watchSecond();
        show("from either path", survives(first));
    }

    static void onePath(boolean taken) {
        if (taken) {
            Object unread = watchFirst();
        }
        show("out of a scope that one path skips", survives(first));
    }

    static void reusedForAnInt() {
        {
            Object unread = watchFirst(), neighbour = watchSecond();
        }
        int number = count + 1;
        show("its place taken by an int", survives(first), survives(second));
    }

    static void reusedForALong() {
        {
            Object unread = watchFirst(), neighbour = watchSecond();
        }
        long number = count + 1L;
        show("both places taken by a long", survives(first), survives(second));
    }

    static void inHandler() {
        Object unread = watchFirst();
        try {
            count += Integer.parseInt("none");
        } catch (NumberFormatException expected) {
            show("in a handler", survives(first));
        }
    }

    /** Collects on the same path as in every other round, so that optimised code need not leave for it. */
    static void look(int round) {
        if (round % 40_000 == 0 && !(survives(first) & survives(second))) count = -1_000_000_000;
    }

    static void inHotLoop() {
        Object before = watchFirst(), inside = null;
        for (int round = 0; round <= 200_000; round++) {
            if (round % 16 == 0) inside = watchSecond();
            look(round);
        }
        show("in a hot loop", count >= 0);
        show("after it", survives(first), survives(second));
    }

    static void droppedInHotLoop() {
        Object unread = watchFirst();
        boolean survived = true;
        for (int round = 0; round <= 100_000; round++) {
            if (round == 50_000) unread = new int[1];
            if (round % 25_000 == 0) survived = survives(first);
        }
        show("overwritten in a hot loop", survived);
    }

    static void amongMany() {
        Object a0 = "", a1 = a0, a2 = a0, a3 = a0, a4 = a0, a5 = a0, a6 = a0, a7 = a0, a8 = a0, a9 = a0;
        Object b0 = "", b1 = b0, b2 = b0, b3 = b0, b4 = b0, b5 = b0, b6 = b0, b7 = b0, b8 = b0, b9 = b0;
        Object c0 = "", c1 = c0, c2 = c0, c3 = c0, c4 = c0, c5 = c0, c6 = c0, c7 = c0, c8 = c0, c9 = c0;
        Object d0 = "", d1 = d0, d2 = d0, d3 = d0, d4 = d0, d5 = d0, d6 = d0, d7 = d0, d8 = d0, d9 = d0;
        Object unread = watchFirst(), dropped = watchSecond();
        dropped = null;
        show("among many locals", survives(first), survives(second));
    }

    public static void main(String[] args) {
        neverRead();
        argument(watchFirst());
        Main self = new Main();
        first = new WeakReference<>(self);
        self.passOn(self = null);
        eitherPath(true);
        onePath(true);
        reusedForAnInt();
        reusedForALong();
        inHandler();
        inHotLoop();
        droppedInHotLoop();
        amongMany();
    }

    void passOn(Object ignored) { receiver(); }
}
