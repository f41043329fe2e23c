package source.driver;

/** The static fields that generated code reads and writes. Each has the name of Cell's field of its type. */
public final class Globals {
    public static boolean z;
    public static byte b;
    public static char c;
    public static short s;
    public static int i;
    public static long j;
    public static float f;
    public static double d;
    public static Object any;

    static void reset(int value) {
        z = (value & 1) == 0;
        b = (byte) value;
        c = (char) value;
        s = (short) value;
        j = i = value;
        d = f = value;
        any = null;
    }

    static void observe() {
        Observer.numbers(z, b, c, s, i, j, f, d);
        if (any != null) Observer.observe(any);
    }
}
