// releases: 21-
// flags: -Xss512k
// The frames that a virtual thread has left on the heap do not count against its stack, whatever their size.
import static lib.Check.*;

import java.util.function.LongUnaryOperator;
import lib.*;

class Main {
    static LongUnaryOperator wide;

    public static class Door {
        public static long sum(long depth) { return Main.sum(depth); }
    }

    /** The sum of the numbers up to `depth`. Now and then it passes through a frame of 2,000 slots. */
    static long sum(long depth) {
        if (depth % 200 == 0) Thread.yield();
        if (depth == 0) return 0;
        Long boxed = depth;
        long below = depth % 5000 == 1 ? wide.applyAsLong(depth - 1) : sum(depth - 1);
        if (depth % 3000 == 0) Thread.yield();
        return below + boxed;
    }

    static int fall(int depth) {
        if (depth == 100) Thread.yield();
        return fall(depth + 1) + 1;
    }

    public static void main(String[] args) throws Throwable {
        wide = Gen.load(Gen.of("public Wide implements java/util/function/LongUnaryOperator").ctor()
                .method("public applyAsLong(J)J", "lload 1, lstore 2000, lload 1, invokestatic Main$Door.sum(J)J, lload 2000, ladd, lload 1, lsub, lreturn"))
                .create("Wide");
        Thread.startVirtualThread(() -> {
            attempt("sum", () -> sum(40_000));
            attempt("without yielding again", () -> fall(0));
        }).join();
    }
}
