package driver;

import java.util.Arrays;

/** The inputs of generated methods, and the hash of everything that they are seen to do. */
public final class State {
    public static final int PHASES = 16;
    public static final int[] EDGE_INTS = {0, 1, -1, 2, 3, 4, 5, 7, 8, 31, 32, 33, 63, 64, 127, 128, -128, -129, 255,
        256, 32767, 32768, -32768, -32769, 65535, 65536, (1 << 24) + 1, 1 << 30, Integer.MAX_VALUE,
        Integer.MIN_VALUE, Integer.MIN_VALUE + 1};
    public static final long[] EDGE_LONGS = {0, 1, -1, 2, 8, 63, 64, 32767, -32769, Integer.MAX_VALUE,
        Integer.MIN_VALUE, 1L << 31, 0xffffffffL, 1L << 32, (1L << 53) + 1, (1L << 60) + (1L << 36) + 1,
        Long.MAX_VALUE, Long.MIN_VALUE};
    public static final double[] EDGE_DOUBLES = {0.0, -0.0, 1, -1, 2, 0.5, -0.5, 0.1, 0x1p31, -0x1p31, 0x1p31 - 0.5,
        -0x1p31 - 1, 0x1p63, -0x1p63, Float.MIN_VALUE, Float.MAX_VALUE, Double.MIN_VALUE, Double.MAX_VALUE,
        Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    /** Rises from 0 to PHASES - 1 over a run. Generated code tests it, to take a path only once it is hot. */
    public static int phase;
    public static int round;
    /** The trip count of the loops that sometimes run long. */
    public static int trips;
    /** How many more recursive calls this call of the driver's may make. */
    public static int recursion;
    static long hash;
    static Program program;
    private static long random;

    static void start(Program started, long seed) {
        program = started;
        restart(seed);
    }

    public static void restart(long seed) {
        hash = 0;
        random = seed * 0x9e3779b97f4a7c15L | 1;
    }

    public static void mix(long value) { hash = (hash ^ hash >>> 29 ^ value) * 0x9e3779b97f4a7c15L + 1; }
    public static void mix(int value) { mix((long) value); }
    public static void mix(float value) { mix(Float.floatToIntBits(value)); }
    public static void mix(double value) { mix(Double.doubleToLongBits(value)); }

    public static void mix(Object value) {
        mix(value == null ? 0 : value.getClass().getName().hashCode());
        if (value instanceof Node node) node.observeFields();
        else if (value instanceof int[] array) mix(Arrays.hashCode(array));
        else if (value instanceof long[] array) mix(Arrays.hashCode(array));
        else if (value instanceof float[] array) mix(Arrays.hashCode(array));
        else if (value instanceof double[] array) mix(Arrays.hashCode(array));
        else if (value instanceof byte[] array) mix(Arrays.hashCode(array));
        else if (value instanceof char[] array) mix(Arrays.hashCode(array));
        else if (value instanceof short[] array) mix(Arrays.hashCode(array));
        else if (value instanceof boolean[] array) mix(Arrays.hashCode(array));
        else if (value instanceof Object[] array) for (Object element : array) mix(element);
        else if (value instanceof String || value instanceof Number) mix(value.hashCode());
    }

    /** Mixes in the exception's class and, now and then, its message and the generated part of its trace. */
    public static void caught(Throwable thrown) {
        mix(thrown.getClass().getName().hashCode());
        if (below(8) != 0) return;
        // How a NullPointerException describes bytecode that javac never emits is specified nowhere.
        if (!(thrown instanceof NullPointerException || thrown instanceof ClassCastException)
                && !thrown.getStackTrace()[0].getClassName().startsWith("java."))
            mix(thrown.getMessage());
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getClassName().startsWith("seed")) mix(frame.getMethodName().hashCode() + frame.getLineNumber());
        }
    }

    private static long bits() {
        random ^= random << 13;
        random ^= random >>> 7;
        return random ^= random << 17;
    }

    public static int below(int limit) { return (int) (bits() >>> 33) % limit; }

    public static int nextInt() {
        int choice = below(4);
        return choice == 0 ? EDGE_INTS[below(EDGE_INTS.length)] : choice == 1 ? (int) bits() : below(12) - 3;
    }

    public static long nextLong() {
        int choice = below(4);
        return choice == 0 ? EDGE_LONGS[below(EDGE_LONGS.length)] : choice == 1 ? below(12) - 3 : bits();
    }

    public static double nextDouble() {
        return below(5) == 0 ? EDGE_DOUBLES[below(EDGE_DOUBLES.length)] : (below(20001) - 10000) / 48.0;
    }

    public static float nextFloat() { return (float) nextDouble(); }

    /** Receivers are of one class for most of a run, then of two, and at last of four. */
    static Node newNode() {
        Node node = program.newNode(below(phase < 10 ? 1 : phase < 13 ? 2 : 4));
        node.i = nextInt();
        node.j = nextLong();
        node.f = (float) (node.d = nextDouble());
        return node;
    }

    /** An argument in place of `usual`: null only late, so that hot code meets its first null. */
    public static Object orNull(Object usual) { return phase >= 11 && below(24) == 0 ? null : usual; }

    public static Object nextNode() { return orNull(below(3) == 0 || Statics.node == null ? newNode() : Statics.node); }

    public static Object nextObject() {
        return switch (below(phase < 12 ? 1 : 6)) {
            case 1 -> Statics.ints;
            case 2 -> Statics.nodes;
            case 3 -> "text";
            case 4 -> nextInt();
            default -> nextNode();
        };
    }
}
