// Arrays of every type, buffers, blocks of memory and questions about classes.
import static lib.Sweep.*;

import java.lang.ref.*;
import java.lang.reflect.*;
import java.nio.*;
import java.util.*;
import sun.misc.Unsafe;

class Main {
    static long bits() { return random.nextLong() << random.nextInt(2) * 7; }
    static double real() {
        return random.nextInt(4) > 0 ? random.nextInt() : new double[] {0.0, -0.0, Double.NaN}[random.nextInt(3)];
    }

    static void booleans(int n) {
        boolean[] a = new boolean[n];
        for (int i = 0; i < n; i++) a[i] = random.nextBoolean();
        boolean[] b = a.clone(), target = seldomNull(a.clone());
        if (n > 0 && random.nextBoolean()) b[random.nextInt(n)] = random.nextBoolean();
        int from = index(n / 2), to = n - index(n / 2);
        add("boolean equals", () -> new Object[] {Arrays.equals(a, seldomNull(b)), Arrays.equals(a, new boolean[3])});
        add("boolean mismatch", () -> new Object[] {Arrays.mismatch(a, b), Arrays.compare(a, from, to, b, from, n)});
        add("boolean hashCode", () -> Arrays.hashCode(target));
        add("boolean fill range", () -> { Arrays.fill(target, from, to, random.nextBoolean()); return target; });
        add("boolean fill", () -> { Arrays.fill(target, random.nextBoolean()); return target; });
    }

    static void bytes(int n) {
        byte[] a = new byte[n];
        for (int i = 0; i < n; i++) a[i] = (byte) bits();
        byte[] b = a.clone(), target = seldomNull(a.clone());
        if (n > 0 && random.nextBoolean()) b[random.nextInt(n)] = (byte) bits();
        int from = index(n / 2), to = n - index(n / 2);
        add("byte equals", () -> new Object[] {Arrays.equals(a, seldomNull(b)), Arrays.equals(a, new byte[3])});
        add("byte mismatch", () -> new Object[] {Arrays.mismatch(a, b), Arrays.compare(a, from, to, b, from, n)});
        add("byte hashCode", () -> Arrays.hashCode(target));
        add("byte fill range", () -> { Arrays.fill(target, from, to, (byte) bits()); return target; });
        add("byte fill", () -> { Arrays.fill(target, (byte) bits()); return target; });
    }

    static void chars(int n) {
        char[] a = new char[n];
        for (int i = 0; i < n; i++) a[i] = (char) bits();
        char[] b = a.clone(), target = seldomNull(a.clone());
        if (n > 0 && random.nextBoolean()) b[random.nextInt(n)] = (char) bits();
        int from = index(n / 2), to = n - index(n / 2);
        add("char equals", () -> new Object[] {Arrays.equals(a, seldomNull(b)), Arrays.equals(a, new char[3])});
        add("char mismatch", () -> new Object[] {Arrays.mismatch(a, b), Arrays.compare(a, from, to, b, from, n)});
        add("char hashCode", () -> Arrays.hashCode(target));
        add("char fill range", () -> { Arrays.fill(target, from, to, (char) bits()); return target; });
        add("char fill", () -> { Arrays.fill(target, (char) bits()); return target; });
    }

    static void shorts(int n) {
        short[] a = new short[n];
        for (int i = 0; i < n; i++) a[i] = (short) bits();
        short[] b = a.clone(), target = seldomNull(a.clone());
        if (n > 0 && random.nextBoolean()) b[random.nextInt(n)] = (short) bits();
        int from = index(n / 2), to = n - index(n / 2);
        add("short equals", () -> new Object[] {Arrays.equals(a, seldomNull(b)), Arrays.equals(a, new short[3])});
        add("short mismatch", () -> new Object[] {Arrays.mismatch(a, b), Arrays.compare(a, from, to, b, from, n)});
        add("short hashCode", () -> Arrays.hashCode(target));
        add("short fill range", () -> { Arrays.fill(target, from, to, (short) bits()); return target; });
        add("short fill", () -> { Arrays.fill(target, (short) bits()); return target; });
    }

    static void ints(int n) {
        int[] a = new int[n];
        for (int i = 0; i < n; i++) a[i] = (int) bits();
        int[] b = a.clone(), target = seldomNull(a.clone());
        if (n > 0 && random.nextBoolean()) b[random.nextInt(n)] = (int) bits();
        int from = index(n / 2), to = n - index(n / 2);
        add("int equals", () -> new Object[] {Arrays.equals(a, seldomNull(b)), Arrays.equals(a, new int[3])});
        add("int mismatch", () -> new Object[] {Arrays.mismatch(a, b), Arrays.compare(a, from, to, b, from, n)});
        add("int hashCode", () -> Arrays.hashCode(target));
        add("int sort", () -> { Arrays.sort(target, from, to); Arrays.sort(b); return new Object[] {target, b}; });
        add("int fill range", () -> { Arrays.fill(target, from, to, (int) bits()); return target; });
        add("int fill", () -> { Arrays.fill(target, (int) bits()); return target; });
    }

    static void longs(int n) {
        long[] a = new long[n];
        for (int i = 0; i < n; i++) a[i] = bits();
        long[] b = a.clone(), target = seldomNull(a.clone());
        if (n > 0 && random.nextBoolean()) b[random.nextInt(n)] = bits();
        int from = index(n / 2), to = n - index(n / 2);
        add("long equals", () -> new Object[] {Arrays.equals(a, seldomNull(b)), Arrays.equals(a, new long[3])});
        add("long mismatch", () -> new Object[] {Arrays.mismatch(a, b), Arrays.compare(a, from, to, b, from, n)});
        add("long hashCode", () -> Arrays.hashCode(target));
        add("long sort", () -> { Arrays.sort(target, from, to); Arrays.sort(b); return new Object[] {target, b}; });
        add("long fill range", () -> { Arrays.fill(target, from, to, bits()); return target; });
        add("long fill", () -> { Arrays.fill(target, bits()); return target; });
    }

    static void floats(int n) {
        float[] a = new float[n];
        for (int i = 0; i < n; i++) a[i] = (float) real();
        float[] b = a.clone(), target = seldomNull(a.clone());
        if (n > 0 && random.nextBoolean()) b[random.nextInt(n)] = (float) real();
        int from = index(n / 2), to = n - index(n / 2);
        add("float equals", () -> new Object[] {Arrays.equals(a, seldomNull(b)), Arrays.equals(a, new float[3])});
        add("float mismatch", () -> new Object[] {Arrays.mismatch(a, b), Arrays.compare(a, from, to, b, from, n)});
        add("float hashCode", () -> Arrays.hashCode(target));
        add("float fill range", () -> { Arrays.fill(target, from, to, (float) real()); return target; });
        add("float fill", () -> { Arrays.fill(target, (float) real()); return target; });
    }

    static void doubles(int n) {
        double[] a = new double[n];
        for (int i = 0; i < n; i++) a[i] = real();
        double[] b = a.clone(), target = seldomNull(a.clone());
        if (n > 0 && random.nextBoolean()) b[random.nextInt(n)] = real();
        int from = index(n / 2), to = n - index(n / 2);
        add("double equals", () -> new Object[] {Arrays.equals(a, seldomNull(b)), Arrays.equals(a, new double[3])});
        add("double mismatch", () -> new Object[] {Arrays.mismatch(a, b), Arrays.compare(a, from, to, b, from, n)});
        add("double hashCode", () -> Arrays.hashCode(target));
        add("double fill range", () -> { Arrays.fill(target, from, to, real()); return target; });
        add("double fill", () -> { Arrays.fill(target, real()); return target; });
    }

    static void references(int n) {
        Object[] target = seldomNull(random.nextBoolean() ? new Object[n] : new CharSequence[n]);
        Object[] values = {null, "text", new StringBuilder("builder"), 7};
        add("reference fill", () -> { Arrays.fill(target, values[random.nextInt(4)]); return target; });
        add("reference fill range", () -> {
            Arrays.fill(target, index(n / 2), n - index(n / 2), values[random.nextInt(4)]);
            return target;
        });
    }

    static void maps(int n) {
        Map<Integer, Integer> map = n % 2 == 0 ? new HashMap<>() : new LinkedHashMap<>();
        for (int i = 0; i < n; i++) map.put(random.nextInt(), i);
        Iterator<Integer> stale = map.values().iterator();
        map.clear();
        add("iterating after clear", () -> stale.next());
        map.put(n, n);
        add("clear", () -> map.toString());
    }

    static void memory(Unsafe unsafe, int n) {
        byte[] bytes = lib.Sweep.bytes(n), back = new byte[n];
        ByteBuffer direct = ByteBuffer.allocateDirect(n).put(bytes).flip();
        if (n > 0) bytes[random.nextInt(n)]++;
        add("buffer mismatch", () -> new Object[] {direct.mismatch(ByteBuffer.wrap(bytes)),
                direct.asCharBuffer().mismatch(ByteBuffer.wrap(bytes).asCharBuffer()), direct.equals(direct.slice())});
        add("buffer copy", () -> { direct.get(back); return back; });
        long base = Unsafe.ARRAY_BYTE_BASE_OFFSET;
        int from = random.nextInt(n / 2 + 1), to = random.nextInt(n / 2 + 1);
        add("copyMemory", () -> { unsafe.copyMemory(bytes, base + from, bytes, base + to, n / 2); return bytes; });
        add("setMemory", () -> { unsafe.setMemory(bytes, base + to, n / 2, (byte) -n); return bytes; });
    }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        for (int round = 0; round <= 160; round++) {
            int n = round < 160 ? round % 80 : 17000;
            booleans(n);
            bytes(n);
            chars(n);
            shorts(n);
            ints(n);
            longs(n);
            floats(n);
            doubles(n);
            references(n);
            maps(n);
            memory(unsafe, n);
        }
        memory(unsafe, 600000);
        byte[] block = new byte[8];
        add("bad block", () -> { unsafe.copyMemory(block, 16, block, 16, -1); return block; });
        add("bad block", () -> { unsafe.copyMemory(block, -1, block, 16, 1); return block; });
        add("bad block", () -> { unsafe.copyMemory(block, 16, new Object[1], 16, 1); return block; });
        add("bad block", () -> { unsafe.setMemory("text", 16, 0, (byte) 0); return block; });

        Class<?>[] classes = {Object.class, String.class, CharSequence.class, Cloneable.class, int.class, long.class,
                void.class, int[].class, Object[].class, String[][].class, CharSequence[].class, Map.Entry.class,
                Map.Entry[].class, Thread.State.class, Runnable.class, Override.class, Main.class, null};
        for (Class<?> a : classes) {
            if (a == null) continue;
            add("class", () -> new Object[] {a.isArray(), a.isPrimitive(), a.isInterface(), a.getModifiers(),
                    String.valueOf(a.getSuperclass())});
            for (Class<?> b : classes) add("isAssignableFrom", () -> a.isAssignableFrom(b));
        }
        for (Object array : new Object[] {new int[3], new String[5], "text", null})
            add("getLength", () -> Array.getLength(array));
        for (Reference<Object> reference :
                List.of(new WeakReference<Object>(block), new PhantomReference<Object>(block, null))) {
            add("refersTo", () -> new Object[] {reference.refersTo(block), reference.refersTo(null), reference.refersTo("")});
            reference.clear();
            add("refersTo", () -> new Object[] {reference.refersTo(block), reference.refersTo(null)});
        }
        add("clocks advance", () -> {
            for (long start = System.nanoTime(); System.nanoTime() == start;) {}
            for (long start = System.currentTimeMillis(); System.currentTimeMillis() == start;) {}
            return Math.abs(System.currentTimeMillis() - java.time.Instant.now().toEpochMilli()) < 60_000;
        });
        report();
    }
}
