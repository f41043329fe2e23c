// JNI calls in both directions: arguments beyond the registers, narrow results, name mangling, fields, strings,
// exceptions.
import static java.lang.invoke.MethodType.methodType;
import static lib.Check.*;

import java.lang.invoke.*;

class Main {
    static { System.loadLibrary("calls"); }
    static native String many(boolean z, byte b, char c, short s, int i, long j, float f1, double d1, String text,
            float f2, double d2, float f3, double d3, float f4, double d4, float f5, double d5, byte b2, int[] array,
            float f6, long j2);
    static native double most(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k, int l,
            int m, int n, float x, int[] array);
    volatile int stage;
    native int awaitStage(int wanted);

    /** Native code that kept reading the object where it used to lie would never see the last write. */
    static int readWhileMoving() throws InterruptedException {
        Main moving = new Main();
        Thread collector = new Thread(() -> {
            for (int i = 1; i <= 4; i++) {
                System.gc();
                moving.stage = i;
            }
        });
        collector.start();
        int backwardSteps = moving.awaitStage(4);
        collector.join();
        return backwardSteps;
    }

    static native byte toByte(int x);
    static native char toChar(int x);
    static native short toShort(int x);
    static native float half(float x);
    static native int over(int x);
    static native int over(String[] x);
    static native int under_sc\u00f6re();
    static native int registered();
    static native void absent();
    native String callBack(int style);
    synchronized native boolean locked();
    native void fields();
    static native String strings(String s);
    static native int raise(int mode);
    static native int descend(int depth);
    static native int kindOf(Object target, boolean exact);
    long total = 1L << 40;
    byte small = -1;
    static double ratio = 1.5;
    String name = "old";
    String target(byte b, long j, float f, char c, double d, Object o, boolean z) {
        return b + " " + j + " " + f + " " + (int) c + " " + d + " " + (o == this) + " " + z;
    }
    boolean holds() { return Thread.holdsLock(this); }
    int kind() { return 1; }
    static void fail() { throw new IllegalStateException("from Java"); }
    static int up(int depth) {
        if (depth == 0) System.gc();
        return depth == 0 ? 0 : 1 + descend(depth - 1);
    }

    public static void main(String[] args) throws Throwable {
        hot("many",
                () -> many(true, (byte) -2, '\uffff', (short) -4, -5, 1L << 60, 1.5f, 2.5, "text", 3.5f, 4.5, 5.5f,
                                6.5, 7.5f, 8.5, 9.5f, 10.5, (byte) -11, new int[12], 13.5f, -14));
        hot("most", () -> most(1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 0.5f, new int[6]));
        hot("narrow results", () -> toByte(0x1280) + " " + (int) toChar(-1) + " " + toShort(0x18000) + " " + half(3));
        hot("mangled names", () -> over(1) + " " + over(new String[2]) + " " + under_sc\u00f6re() + " " + registered());
        attempt("unbound", () -> absent());
        Main m = new Main();
        hot("callback with varargs", () -> m.callBack(0));
        hot("callback with jvalues", () -> m.callBack(1));
        hot("synchronized native", () -> m.locked() + " " + m.holds());
        hot("virtual and non-virtual", () -> {
            Main sub = new Main() {
                int kind() { return 2; }
            };
            return kindOf(sub, false) + " " + kindOf(sub, true);
        });
        m.fields();
        show("fields", m.total, m.small, ratio, m.name);
        attempt("backward steps of a field while its object moves", () -> readWhileMoving());
        show("modified UTF-8", strings("a\0\u00e9\u20ac\ud83d\ude00"), strings(""));
        for (int mode = 0; mode < 7; mode++) {
            int which = mode;
            hot("exception " + mode, () -> raise(which));
        }
        show("200 transitions deep", descend(200));
        hot("reflection and handles",
                () -> Main.class.getDeclaredMethod("toByte", int.class).invoke(null, 255) + " "
                        + MethodHandles.lookup()
                                  .findStatic(Main.class, "half", methodType(float.class, float.class))
                                  .invoke(1));
    }
}
