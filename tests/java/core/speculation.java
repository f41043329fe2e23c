// Hot code meets what it has never seen: each guard, pruned path and replaced object must give way correctly.
import static lib.Check.*;

import java.util.*;
import lib.Gen;
import lib.Loader;

class Main {
    static final int HOT = 30_000;
    static class Pair {
        byte small;
        long wide;
        Object held;
        Pair next;
    }
    interface Step {
        int apply(int x);
    }

    static String escapesLate(int i, Object held) {
        Pair inner = new Pair(), outer = new Pair();
        inner.held = held;
        outer.next = inner;
        for (int k = 0; k < 3; k++) {
            inner.small += 100;
            outer.wide += i;
        }
        if (i < HOT) return null;
        return outer.next.small + " " + outer.wide + " " + (outer.next == inner) + " " + inner.held + " " + outer.held;
    }

    static int sum(int[] values, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += values.length;
        return sum;
    }

    static int applied(Step step, int count) {
        int x = 0;
        for (int i = 0; i < count; i++) x = step.apply(x);
        return x;
    }

    static int cast(Object value, int count) {
        int x = 0;
        for (int i = 0; i < count; i++) x += ((String) value).length();
        return x;
    }

    static int aliased(Pair a, Pair b, long[] x, long[] y) {
        long before = a.wide + x[0];
        b.wide++;
        y[0]++;
        return (int) (a.wide + x[0] - before);
    }

    static int caughtAbove(String text, int index) {
        int local = index * 2;
        try {
            return text.charAt(index);
        } catch (RuntimeException e) {
            return -local - e.getStackTrace()[0].getMethodName().length();
        }
    }

    static int lastResult(int x, int y, Step[] steps) {
        int z = x * 31;
        if (y > 0) return z + 1;
        return steps[x & 1].apply(z);
    }

    static class Slow {
        static volatile int count;
        static int step(int x) { return x + 1; }
        static {
            for (int i = 0; i < 3 * HOT; i++) User.use();
            User.start();
            try {
                Thread.sleep(50);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            count = -10;
        }
    }
    static class User {
        static Thread other;
        static int seen;
        static void start() { other = spawn(() -> seen = use()); }
        static int use() {
            sink = new Slow();
            return Slow.count = Slow.step(Slow.count);
        }
    }

    static long nested(int rounds) {
        long total = 0;
        for (int a = 0; a < rounds; a++)
            for (int b = 0; b < 5; b++)
                for (int c = 0; c < 3000; c++) total += a * b ^ c;
        return total;
    }

    static void warm(Action action) throws Throwable {
        for (int i = 0; i < HOT; i++) action.run();
    }

    public static void main(String[] args) throws Throwable {
        String last = null;
        for (int i = 0; i <= HOT; i++) last = escapesLate(i, "held");
        show("objects are built at an exit", last);

        warm(() -> sum(new int[2], 8));
        hot("a loop that never runs checks nothing", () -> sum(null, 0));
        hot("but one that runs does", () -> sum(null, 1));

        Step once = x -> x + 1, twice = x -> x + 2;
        warm(() -> applied(once, 8));
        hot("another receiver", () -> applied(twice, 8));
        hot("no receiver", () -> applied(null, 0) + outcome(() -> applied(null, 1)));
        warm(() -> cast("abc", 8));
        hot("a cast in a loop", () -> cast(1, 0) + outcome(() -> cast(1, 1)) + outcome(() -> cast(null, 1)));

        Pair p = new Pair(), q = new Pair();
        long[] x = {0}, y = {0};
        warm(() -> aliased(p, q, x, y));
        hot("aliases", () -> aliased(p, p, x, x) + " " + aliased(p, q, x, y));

        Step[] steps = {once, twice};
        warm(() -> lastResult(2, 0, steps));
        hot("an exit lands just after a result", () -> lastResult(3, 0, steps) + " " + lastResult(5, 1, steps));

        warm(() -> caughtAbove("text", 1));
        hot("an intrinsic declines", () -> caughtAbove("text", 9) + " " + caughtAbove(null, 1));
        show("running loops, one inside another", nested(40));

        Slow.step(0);
        User.other.join();
        show("code that grew hot in an initialiser makes others wait", User.seen);

        Loader old = Gen.load(Gen.raw(50, "public Old")
                        .field("static final x:I")
                        .method("static get()I", "getstatic Old.x:I, ireturn")
                        .method("static set()V", "iconst_5, putstatic Old.x:I, return"));
        warm(() -> old.call("Old.get"));
        old.call("Old.set");
        show("an old class writes its own final", old.call("Old.get"));

        // Far more locals than a frame may have without checking the stack, and a loop with two ways in.
        StringBuilder wide = new StringBuilder("maxs 4 4000");
        for (int local = 2; local < 4000; local += 3) wide.append(", iload 0, istore " + local);
        Loader odd = Gen.load(Gen.raw(49, "public Odd")
                        .method("static wide(I)I", wide + ", iload 0, ifeq done, iload 0, iconst_1, isub, "
                                        + "invokestatic Odd.wide(I)I, iload 3998, iadd, ireturn, done: iconst_0, ireturn")
                        .method("static twoWays(I)I",
                                "iconst_0, istore 1, iload 0, iconst_1, iand, ifeq b, a: iinc 1 3, b: iinc 1 1, "
                                        + "iinc 0 -1, iload 0, ifgt a, iload 1, ireturn"));
        hot("large frames", () -> odd.call("Odd.wide", 3));
        attempt("overflow in large frames", () -> odd.call("Odd.wide", 1_000_000));
        hot("two ways into a loop", () -> odd.call("Odd.twoWays", 10) + " " + odd.call("Odd.twoWays", 11));
    }
}
