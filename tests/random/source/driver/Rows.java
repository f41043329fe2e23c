package source.driver;

import static driver.State.below;

import driver.State;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** The long arrays of the loops that may run many rounds at once. They are often aliases, and late in a run may be null or short. */
public final class Rows {
    /** How far beyond a loop's count its indexes may go. */
    public static final int MARGIN = 24;

    private static final List<Object> given = new ArrayList<>();
    private static int count;

    /** Around the fewest rounds that are worth it, and now and then more than one strip has. */
    public static int count() { return count = below(24) == 0 ? 120 + below(160) : below(8) == 0 ? below(14) : 24 + below(24); }

    /** A number that the optimiser cannot know. */
    public static int offset() { return below(3) == 0 ? below(3) : below(MARGIN / 2); }

    public static int stride() { return surprises() ? below(5) - 1 : 1 + below(2); }

    /** Where a counter starts that is to come close to an overflow. */
    public static int nearLimit() { return Integer.MAX_VALUE - count + (surprises() ? below(20) : -below(3)); }

    private static boolean surprises() { return State.phase >= Schedule.FIRST_LATE_PHASE && below(10) == 0; }

    public static boolean[] booleans() { return row(boolean[].class, boolean[]::new, (row, k) -> row[k] = below(2) == 0); }

    public static byte[] bytes() { return row(byte[].class, byte[]::new, (row, k) -> row[k] = (byte) State.nextInt()); }

    public static char[] chars() { return row(char[].class, char[]::new, (row, k) -> row[k] = (char) State.nextInt()); }

    public static short[] shorts() { return row(short[].class, short[]::new, (row, k) -> row[k] = (short) State.nextInt()); }

    public static int[] ints() { return row(int[].class, int[]::new, (row, k) -> row[k] = State.nextInt()); }

    public static long[] longs() { return row(long[].class, long[]::new, (row, k) -> row[k] = State.nextLong()); }

    public static float[] floats() { return row(float[].class, float[]::new, (row, k) -> row[k] = (float) number()); }

    public static double[] doubles() { return row(double[].class, double[]::new, (row, k) -> row[k] = number()); }

    /** A NaN in every row would hide all else. */
    private static double number() { return State.round % 4 == 0 ? State.nextDouble() : (below(2001) - 1000) / 768.0; }

    /** Its rows are two arrays, which the loop may also have been given. */
    public static int[][] matrix() {
        int[] first = ints(), second = ints();
        int change = below(2 * count + 1);
        return row(int[][].class, int[][]::new, (row, k) -> row[k] = k < change ? first : second);
    }

    public static Cell[] cells() {
        Cell first = Inputs.item(), second = Inputs.item();
        return row(Cell[].class, Cell[]::new, (row, k) -> row[k] = k % 19 < 18 ? first : second);
    }

    private interface Filler<T> {
        void fill(T row, int index);
    }

    private static <T> T row(Class<T> type, IntFunction<T> maker, Filler<T> filler) {
        if (surprises() && below(4) == 0) return null;
        for (Object earlier : given) {
            if (type.isInstance(earlier) && below(3) == 0) return type.cast(earlier);
        }
        int length = surprises() ? below(2 * count + 1) : 2 * count + MARGIN;
        T row = maker.apply(length);
        for (int k = 0; k < length; k++) filler.fill(row, k);
        if (!(row instanceof Object[])) given.add(row);
        return row;
    }

    /** After a loop, and after a call that an exception has ended. */
    public static void observeAndForget() {
        for (Object row : given) State.mix(row);
        given.clear();
    }
}
