// What is moved out of a loop, or folded, changes no value: not when a guard fails, and not for the collector.
import static lib.Check.*;

class Main {
    static final boolean VERBOSE = Boolean.getBoolean("verbose");
    static final Object TEXT = "not a pair";

    record Pair(Object left, Object right, Object third, Object fourth, Object fifth) {}

    static class Scale {
        int factor = 3;
        String unit = "mm";

        int apply(int value) { return value * factor; }
    }

    static class Shift extends Scale {
        @Override int apply(int value) { return value + factor; }
    }

    /** `sign` is read only by a test that folds, so nothing but the loop's entry knows of it. */
    static int foldedUse(Scale scale, int rounds, int start) {
        Object sign = start < 0 ? "minus" : "plus";
        int sum = start + 1;
        for (int i = 0; i < rounds; i++) sum += scale.factor;
        return sign instanceof String ? sum : -1000;
    }

    static long noise(int depth, long a, long b, long c) {
        sink = new long[16];
        return depth == 0 ? 0 : noise(depth - 1, b, c, a) + a + b + c;
    }

    /** `unit` is dead in optimised code, while calls that collect fill the frame with numbers. */
    static long silencedUse(Scale scale, int[] values, int round) {
        String unit = scale.unit;
        long sum = noise(6, round, round + 8L, round + 16L);
        for (int i = 0; i < values.length; i++) sum += values[i];
        if (VERBOSE) System.out.println(unit);
        return sum;
    }

    /** The guard on the receiver's class fails late. */
    static int lateReceiver(Scale scale, int rounds, int start) {
        int twice = start * 2, sum = 0;
        for (int i = 0; i < rounds; i++) sum += scale.apply(i);
        return twice == twice ? sum : -1000;
    }

    static int lengthBehindCast(Object values, int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) sum += ((Object[]) values).length;
        return sum;
    }

    static Object fifth(Object pair) { return ((Pair) pair).fifth(); }

    /** Inlined, the cast stands between a constant and a field that it does not have. */
    static Object constantBehindCast() {
        try {
            return fifth(TEXT);
        } catch (ClassCastException expected) {
            return "refused";
        }
    }

    public static void main(String[] args) throws Throwable {
        Scale scale = new Scale();
        int[] values = {5, 6, 7};
        Pair pair = new Pair(1, 2, 3, 4, 5);
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            sum += foldedUse(scale, 6, i - 100) + silencedUse(scale, values, i) + lateReceiver(scale, 6, i);
            sum += lengthBehindCast(i % 2 == 0 ? args : new Integer[2], 6) + (Integer) fifth(pair);
        }
        show("warm", sum);
        hot("no rounds, no object", () -> foldedUse(null, 0, 4));
        hot("a round, no object", () -> foldedUse(null, 1, 4));
        hot("no array", () -> silencedUse(scale, null, 1));
        hot("another class", () -> lateReceiver(new Shift(), 6, 1));
        hot("no rounds, no array", () -> lengthBehindCast(new Object(), 0));
        hot("a round, no array", () -> lengthBehindCast(new Object(), 1));
        hot("constant of another class", () -> constantBehindCast());
    }
}
