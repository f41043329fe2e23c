package source.driver;

import static driver.State.below;
import static driver.State.nextDouble;
import static driver.State.nextInt;
import static driver.State.nextLong;

import driver.State;
import java.util.function.IntFunction;

/**
 * The objects and counts that generated methods are given. References are often aliases of one another.
 *
 * <p>While a program warms up they are well behaved. Each kind of surprise has a late phase in which it begins.
 */
public final class Inputs {
    /** The length of every array but a surprising one. A power of two. */
    public static final int LENGTH = 4;

    private static Program program;
    private static int earlyKinds, nullsFrom, kindsFrom, shortArraysFrom;
    private static boolean earlyEmptyLoops;
    /** What this call of the driver's has been given. The driver observes these after it. */
    private static final Object[] given = new Object[16];
    private static int givenCount;

    static void start(Program started) {
        program = started;
        givenCount = 0;
        earlyKinds = below(3) == 0 ? 2 : 1;
        earlyEmptyLoops = below(2) == 0;
        nullsFrom = latePhase();
        kindsFrom = latePhase();
        shortArraysFrom = latePhase();
    }

    private static int latePhase() { return Schedule.FIRST_LATE_PHASE + below(4); }

    private static boolean surprises(int fromPhase, int oneIn) { return State.phase >= fromPhase && below(oneIn) == 0; }

    /** Also checks that an exception, if one was thrown, has left nothing locked. */
    static void observeAndForget(boolean thrown) {
        for (int k = 0; k < givenCount; k++) {
            Observer.observe(given[k]);
            if (thrown) State.mix(Thread.holdsLock(given[k]) ? 1 : 0);
        }
        givenCount = 0;
    }

    private static <T> T give(T object) {
        if (givenCount < given.length) given[givenCount++] = object;
        return object;
    }

    /** How often a loop is to run. */
    public static int count() {
        return surprises(Schedule.FIRST_LATE_PHASE, 3) || earlyEmptyLoops && below(8) == 0 ? 0 : 2 + below(4);
    }

    /** Which of four classes a receiver has. */
    public static int kind() {
        return surprises(kindsFrom, 3) ? below(State.phase == kindsFrom ? 3 : 4) : below(earlyKinds);
    }

    /** Its links and its array are not null. */
    public static Cell item() { return surprises(nullsFrom, 8) ? null : someItem(); }

    private static Cell someItem() {
        Cell earlier = givenCount > 0 && given[below(givenCount)] instanceof Cell cell ? cell : null;
        if (earlier != null && below(3) == 0) return earlier;
        Cell item = below(16) == 0 ? program.constantItem() : program.newItem(kind());
        item.i = nextInt();
        item.b = (byte) item.i;
        item.c = (char) (item.s = (short) item.i);
        item.j = nextLong();
        item.f = (float) (item.d = nextDouble());
        item.ints = earlier != null ? earlier.ints : new int[] {item.i, 1, item.b, -7};
        item.any = null;
        item.link(earlier != null ? earlier : item, item);
        return give(item);
    }

    public static Object object() {
        return switch (surprises(kindsFrom, 3) ? below(4) : -1) {
            case 0 -> "text";
            case 1 -> nextInt();
            case 2 -> ints();
            default -> item();
        };
    }

    public static String string() {
        if (surprises(nullsFrom, 8)) return null;
        return surprises(shortArraysFrom, 6) ? "\u20acu" : below(2) == 0 ? "warp" : "weave";
    }

    public static byte[] bytes() {
        return array(byte[].class, byte[]::new, (array, k) -> array[k] = (byte) nextInt());
    }

    public static char[] chars() {
        return array(char[].class, char[]::new, (array, k) -> array[k] = (char) nextInt());
    }

    public static short[] shorts() {
        return array(short[].class, short[]::new, (array, k) -> array[k] = (short) nextInt());
    }

    public static int[] ints() { return array(int[].class, int[]::new, (array, k) -> array[k] = nextInt()); }

    public static long[] longs() { return array(long[].class, long[]::new, (array, k) -> array[k] = nextLong()); }

    public static double[] doubles() {
        return array(double[].class, double[]::new, (array, k) -> array[k] = nextDouble());
    }

    public static Cell[] items() {
        return array(Cell[].class, length -> program.newItems(length),
                     (array, k) -> array[k] = k < 2 ? item() : array[k - 2]);
    }

    private interface Filler<T> {
        void fill(T array, int index);
    }

    private static <T> T array(Class<T> type, IntFunction<T> maker, Filler<T> filler) {
        if (surprises(nullsFrom, 8)) return null;
        for (int k = 0; k < givenCount; k++) {
            if (type.isInstance(given[k]) && below(2) == 0) return type.cast(given[k]);
        }
        int length = surprises(shortArraysFrom, 6) ? below(LENGTH) : LENGTH;
        T array = maker.apply(length);
        for (int k = 0; k < length; k++) filler.fill(array, k);
        return give(array);
    }
}
