// releases: 21-
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;

/** Method.invoke, newInstance and Field where the JDK builds them on method handles. */
class Main {
    interface Named {
        default String name() { return "default"; }
    }

    static class Base {
        int made;
        Base() { made = 1; }
        String who() { return "base"; }
        private String own() { return "base's own"; }
    }

    static class Target extends Base implements Named, Serializable {
        boolean z; byte b; char c; short s; int i; long j; float f; double d; String text; Object any;
        volatile boolean vz; volatile byte vb; volatile char vc; volatile short vs; volatile int vi;
        volatile long vj; volatile float vf; volatile double vd; volatile Runnable task;
        static long staticLong; static volatile String staticText; static Object staticAny;
        static final Integer CONSTANT = 7;
        final Integer fixed;

        Target() { fixed = 0; }
        Target(int i, String text) { this(); this.i = i; this.text = text; }
        Target(byte b, char c, long j, double d, CharSequence text) { fixed = b + c + (int) j + (int) d + text.length(); }
        Target(RuntimeException thrown) { throw thrown; }

        @Override String who() { return "target"; }
        private String own() { return "target's own"; }
        @Override public String toString() { return "Target(" + made + ", " + i + ", " + text + ", " + fixed + ")"; }

        static boolean z(boolean value) { return !value; }
        static byte b(byte value) { return (byte) -value; }
        static char c(char value) { return value; }
        static short s(short value) { return (short) -value; }
        static int i(int value) { return -value; }
        static long j(long value) { return -value; }
        static float f(float value) { return -value; }
        static double d(double value) { return -value; }
        static Object comparable(Comparable<?> value) { return value; }
        static Object any(Object value) { return value; }
        static int count(int... values) { return values.length; }
        void nothing() {}
        String three(long a, String b, Object c) { return a + b + c; }
        String four(double a, String b, Object c, char d) { return a + b + c + d; }
        static void fail(RuntimeException thrown) { throw thrown; }
        static int length(String text) { return text.length(); }
        static String stack() { return frames(new Throwable()); }
        static boolean yields() { Thread.yield(); return Thread.currentThread().isVirtual(); }
    }

    static String frames(Throwable thrown) {
        List<String> names = new ArrayList<>();
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getMethodName().startsWith("lambda$")) break;
            names.add(frame.getClassName().replaceAll(".*\\.", "") + "." + frame.getMethodName());
        }
        return names.toString();
    }

    static String outcome(Callable<Object> action) {
        try {
            Object result = action.call();
            return result == null ? "null" : result.getClass().getSimpleName() + " " + result;
        } catch (Throwable thrown) {
            Throwable cause = thrown.getCause();
            return thrown + (cause == null || thrown.toString().contains(cause.toString()) ? "" : " from " + cause);
        }
    }

    static void show(String what, Callable<Object> action) { System.out.println(what + ": " + outcome(action)); }

    static Method method(Class<?> type, String name) {
        return Arrays.stream(type.getDeclaredMethods()).filter(m -> m.getName().equals(name)).findAny().get();
    }

    static final Object[] VALUES = {true, (byte) 1, 'c', (short) 3, 4, 5L, 6f, 7d, "text", null};

    /** The exception's class where that is all that differs. */
    static String brief(Callable<Object> action) { return outcome(action).replaceAll("java.lang.(\\w)\\w+Exception.*", "$1!"); }

    static void calls() {
        for (String name : "z b c s i j f d comparable any".split(" ")) {
            Method method = method(Target.class, name);
            System.out.println(name + " " + Arrays.stream(VALUES).map(v -> brief(() -> method.invoke(null, v))).toList());
        }
        Target target = new Target();
        show("null for an int", () -> method(Target.class, "i").invoke(null, (Object) null));
        show("no Comparable", () -> method(Target.class, "comparable").invoke(null, new Object()));
        show("an ignored receiver", () -> method(Target.class, "i").invoke("ignored", 1));
        show("variadic", () -> method(Target.class, "count").invoke(null, new int[3]));
        show("variadic, not an array", () -> method(Target.class, "count").invoke(null, 3));
        show("void", () -> method(Target.class, "nothing").invoke(target, (Object[]) null));
        show("three", () -> method(Target.class, "three").invoke(target, 1, "b", 'c'));
        show("four", () -> method(Target.class, "four").invoke(target, 1, null, 2, 'd'));
        show("four, mismatched", () -> method(Target.class, "four").invoke(target, 1, 2, 3, 'd'));
        show("four, too few", () -> method(Target.class, "four").invoke(target, 1));
        show("overridden", () -> method(Base.class, "who").invoke(target));
        show("private", () -> method(Base.class, "own").invoke(target));
        show("default", () -> method(Named.class, "name").invoke(target));
        show("interface", () -> CharSequence.class.getMethod("length").invoke("four"));
        show("native", () -> Object.class.getMethod("getClass").invoke(new int[0]));
        show("caller sensitive", () -> MethodHandles.class.getMethod("lookup").invoke(null));
        System.out.println(brief(() -> method(Base.class, "who").invoke("other")));
        System.out.println(brief(() -> method(Base.class, "who").invoke(null)));
        show("the target's cast", () -> method(Target.class, "fail").invoke(null, new ClassCastException("own")));
        System.out.println(brief(() -> method(Target.class, "length").invoke(null, (Object) null)).split(" from")[0]);
        show("stack", () -> method(Target.class, "stack").invoke(null));
    }

    static void constructors() throws Exception {
        Constructor<?> two = Target.class.getDeclaredConstructor(int.class, String.class);
        Constructor<?> five =
                Target.class.getDeclaredConstructor(byte.class, char.class, long.class, double.class, CharSequence.class);
        show("none", () -> Target.class.getDeclaredConstructor().newInstance());
        show("two", () -> two.newInstance('a', "b"));
        show("two, narrowed", () -> two.newInstance(1L, "b"));
        show("two, mismatched", () -> two.newInstance(1, 2));
        show("five", () -> five.newInstance((byte) 1, 'a', 2, 3f, "four"));
        show("five, null", () -> five.newInstance(null, 'a', 2, 3f, "four"));
        show("throws", () -> Target.class.getDeclaredConstructor(RuntimeException.class)
                .newInstance(new ClassCastException("own")));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new Target(5, "kept"));
        }
        show("deserialised", () -> new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject());
    }

    static Object setAndGet(Field field, Object holder, Object value) throws Exception {
        field.set(holder, value);
        return field.get(holder);
    }

    static void fields() throws Exception {
        Target target = new Target();
        for (String name : "z b c s i j f d text any vz vb vc vs vi vj vf vd task staticLong staticText staticAny".split(" ")) {
            Field field = Target.class.getDeclaredField(name);
            System.out.println(name + " " + Arrays.stream(VALUES).map(v -> brief(() -> setAndGet(field, target, v))).toList());
        }
        System.out.println(List.of(target.z, target.b, target.c, target.s, target.i, target.j, target.f, target.d, target.vz,
                target.vb, target.vc, target.vs, target.vi, target.vj, target.vf, target.vd, Target.staticLong));
        Field i = Target.class.getDeclaredField("i"), text = Target.class.getDeclaredField("text");
        Field fixed = Target.class.getDeclaredField("fixed"), constant = Target.class.getDeclaredField("CONSTANT");
        i.setAccessible(true);
        text.setAccessible(true);
        show("widened", () -> i.getDouble(target));
        show("get of null", () -> i.getInt(null));
        show("get of another", () -> text.get("other"));
        show("set of another", () -> setAndGet(i, "other", 1));
        show("set to another", () -> setAndGet(text, target, 1));
        show("final", () -> setAndGet(fixed, target, 1));
        fixed.setAccessible(true);
        constant.setAccessible(true);
        show("final, accessible", () -> setAndGet(fixed, target, 1));
        show("static final", () -> setAndGet(constant, null, 1));
        show("static final, read", () -> constant.get("ignored"));
    }

    static class Failing {
        static int value = fail();
        static int fail() { throw new IllegalStateException(frames(new Throwable())); }
    }

    static final CountDownLatch USED = new CountDownLatch(1);
    static Callable<Object> early;

    /** It makes accessors while it is being initialised. Another thread that uses them must wait for the end. */
    static class Slow {
        static int value = 1;
        static int value() { return value; }

        static {
            try {
                Field field = Slow.class.getDeclaredField("value");
                Method method = method(Slow.class, "value");
                early = both(field, method);
                System.out.println("during: " + early.call());
                USED.countDown();
                Thread.sleep(100);
                value = 2;
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }
    }

    static Callable<Object> both(Field field, Method method) { return () -> field.get(null) + " " + method.invoke(null); }

    static void initialisation() throws Exception {
        show("failing", () -> Failing.class.getDeclaredField("value").get(null));
        System.out.println(outcome(() -> method(Failing.class, "fail").invoke(null)).split(" from")[0]);
        Thread initialiser = Thread.ofPlatform().start(() -> Slow.value());
        USED.await();
        show("from another thread", early);
        initialiser.join();
    }

    static class Stranger {
        static Object read(Field field, Object holder) throws Exception { return field.get(holder); }
    }

    /** Hot code knows its caller without a walk of the stack. */
    static void callers() throws Exception {
        Field hidden = String.class.getDeclaredField("hash"), open = Target.class.getDeclaredField("i");
        Target target = new Target(1, "");
        Method lookup = MethodHandles.class.getMethod("lookup");
        int sum = 0, own = 0;
        for (int round = 0; round < 5000; round++) {
            sum += (Integer) Stranger.read(open, target);
            own += MethodHandles.lookup().lookupClass() == Main.class ? 1 : 0;
            own += ((MethodHandles.Lookup) lookup.invoke(null)).lookupClass() == Main.class ? 1 : 0;
        }
        System.out.println(sum + " " + own);
        show("no access", () -> Stranger.read(hidden, ""));
    }

    public static void main(String[] args) throws Exception {
        calls();
        constructors();
        fields();
        initialisation();
        callers();
        Thread.ofVirtual().start(() -> show("yields", () -> method(Target.class, "yields").invoke(null))).join();
    }
}
