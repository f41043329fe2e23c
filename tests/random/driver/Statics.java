package driver;

/** The static fields that generated methods read and write. The generator finds them by reflection. */
public final class Statics {
    public static boolean z;
    public static byte b;
    public static char c;
    public static short s;
    public static int i;
    public static long j;
    public static float f;
    public static double d;
    public static volatile double sharedDouble;
    public static Object any;
    public static Node node;
    public static boolean[] booleans;
    public static byte[] bytes;
    public static char[] chars;
    public static short[] shorts;
    public static int[] ints;
    public static long[] longs;
    public static float[] floats;
    public static double[] doubles;
    public static Node[] nodes;
    public static int[][] rows;

    /** Without this the fields would soon all be null, zero or NaN. Arrays get at least four elements. */
    static void refresh() {
        int length = 4 + State.below(2);
        booleans = new boolean[length];
        bytes = new byte[length];
        chars = new char[length];
        shorts = new short[length];
        ints = new int[length];
        longs = new long[length];
        floats = new float[length];
        doubles = new double[length];
        nodes = new Node[length];
        rows = new int[length][];
        for (int k = 0; k < length; k++) {
            ints[k] = i = State.nextInt();
            booleans[k] = z = i % 2 == 0;
            bytes[k] = b = (byte) i;
            chars[k] = c = (char) i;
            shorts[k] = s = (short) i;
            longs[k] = j = State.nextLong();
            floats[k] = f = State.nextFloat();
            doubles[k] = d = sharedDouble = State.nextDouble();
            any = nodes[k] = node = State.newNode();
            rows[k] = k == 0 ? ints : ints.clone();
        }
    }

    static void observe() {
        State.mix((z ? 1 : 0) + b * 3 + c * 5 + s * 7 + i * 11L + j);
        State.mix(f);
        State.mix(d);
        State.mix(sharedDouble);
        Object[] all = {any, node, booleans, bytes, chars, shorts, ints, longs, floats, doubles, nodes, rows};
        for (Object value : all) State.mix(value);
    }
}
