// Damages valid classes at random, links each and prints "." if it is accepted and "x" if not.
// With arguments, FIRST_SEED COUNT JAR..., it mutates the classes of those jars: compare the output of two VMs.
// With -Dmessages=true, a refusal is its error's initial, and stderr gets its seed and message.
import java.io.*;
import java.lang.reflect.Array;
import java.net.*;
import java.util.*;
import java.util.zip.*;
import lib.Loader;
import org.objectweb.asm.ClassReader;

class Main {
    static final int SEEDS_IN_A_LINE = 100;

    record Region(int start, int length) {
        int pick(Random random) { return start + random.nextInt(length); }
    }

    /** A valid class file, and where its parts lie. */
    static class Subject {
        final byte[] bytes;
        final ClassReader reader;
        final List<Region> code = new ArrayList<>(), limits = new ArrayList<>(), tables = new ArrayList<>();

        Subject(byte[] bytes) {
            this.bytes = bytes;
            bytes[7] = (byte) Math.min(bytes[7], 61); // ASM refuses versions that are newer than itself.
            reader = new ClassReader(bytes);
            int at = reader.header + 8 + 2 * reader.readUnsignedShort(reader.header + 6);
            for (int list = 0; list < 2; list++) {
                int members = reader.readUnsignedShort(at);
                for (at += 2; members > 0; members--) at = readAttributes(at + 6);
            }
        }

        int readAttributes(int at) {
            int count = reader.readUnsignedShort(at);
            for (at += 2; count > 0; count--, at += 6 + reader.readInt(at + 2)) {
                String name = reader.readUTF8(at, new char[reader.getMaxStringLength()]);
                if (name.equals("StackMapTable")) tables.add(new Region(at + 6, reader.readInt(at + 2)));
                if (name.equals("Code")) readCode(at + 6);
            }
            return at;
        }

        void readCode(int at) {
            limits.add(new Region(at, 4));
            code.add(new Region(at + 8, reader.readInt(at + 4)));
            int handlers = at + 10 + reader.readInt(at + 4), length = 8 * reader.readUnsignedShort(handlers - 2);
            if (length > 0) tables.add(new Region(handlers, length));
            readAttributes(handlers + length);
        }

        byte[] mutate(Random random) {
            byte[] mutant = bytes.clone();
            if (random.nextInt(5) == 0) mutant[7] = (byte) (48 + random.nextInt(3));
            int kind = random.nextInt(16);
            List<Region> regions = kind == 0 ? limits : kind < 4 && !tables.isEmpty() ? tables
                    : kind < 11 ? code : List.of(new Region(8, bytes.length - 8));
            Region region = regions.get(random.nextInt(regions.size()));
            int at = region.pick(random);
            switch (random.nextInt(5)) {
                case 0 -> mutant[at] = (byte) random.nextInt(256);
                case 1 -> mutant[at] ^= 1 << random.nextInt(8);
                case 2 -> mutant[at] += random.nextBoolean() ? 1 : -1;
                case 3 -> mutant[at] = bytes[region.pick(random)];
                default -> mutant[at] = (byte) random.nextInt(9);
            }
            return mutant;
        }
    }

    static char verdict(ClassLoader parent, byte[] bytes, int seed) {
        try {
            new Loader(parent).define(null, bytes).getConstructors(); // Links it, and initialises nothing.
            return '.';
        } catch (LinkageError | SecurityException e) {
            if (!Boolean.getBoolean("messages")) return 'x';
            System.err.println(seed + " " + e.toString().replace('\n', ' '));
            return e.getClass().getSimpleName().charAt(0);
        }
    }

    public static void main(String[] args) throws Exception {
        List<byte[]> files = new ArrayList<>();
        List<URL> jars = new ArrayList<>();
        for (int i = 2; i < args.length; i++) {
            jars.add(new File(args[i]).toURI().toURL());
            try (ZipFile jar = new ZipFile(args[i])) {
                for (ZipEntry entry : Collections.list(jar.entries()))
                    if (entry.getName().endsWith(".class")) files.add(jar.getInputStream(entry).readAllBytes());
            }
        }
        if (jars.isEmpty())
            for (String name : List.of("Numbers", "Flow", "Construction", "Modern")) files.add(Loader.bytesOf(name));
        ClassLoader parent = new URLClassLoader(jars.toArray(new URL[0]));
        List<Subject> subjects = new ArrayList<>();
        for (byte[] file : files) {
            Subject subject = new Subject(file);
            if (!subject.code.isEmpty() && verdict(parent, file, -1) == '.') subjects.add(subject);
        }
        System.out.println(subjects.size() + " classes");

        int first = args.length > 0 ? Integer.parseInt(args[0]) : 0;
        int count = args.length > 0 ? Integer.parseInt(args[1]) : 3000;
        for (int line = first; line < first + count; line += SEEDS_IN_A_LINE) {
            StringBuilder verdicts = new StringBuilder(String.format("%6d ", line));
            for (int seed = line; seed < line + SEEDS_IN_A_LINE; seed++) {
                Random random = new Random(new SplittableRandom(seed).nextLong());
                verdicts.append(verdict(parent, subjects.get(random.nextInt(subjects.size())).mutate(random), seed));
            }
            System.out.println(verdicts);
        }
    }
}

// The classes that are mutated. The recorded verdicts depend on their every byte, line numbers included.

class Numbers {
    static long total;
    double scale;

    long mix(int i, long j, float f, double d) { return (long) (i * f - d / j) << i ^ -j % (short) f | (byte) d; }
    double chain(double[] values, int at) { return values[at] = scale = total += values[at]++; }
    static int narrow(byte[] b, char[] c, short[] s, boolean[] z) { return z[0] ? b[1] += c[2] : s[3]--; }
    static Object grid(int n) { return n > 2.5f ? new long[n][n][] : n < 1e10 ? new float[n] : new String[n][]; }

    static long sum(long[][] rows) {
        long sum = 0;
        for (long[] row : rows)
            for (long value : row) sum += value > sum ? value : 1000;
        return sum;
    }
}

class Flow {
    static int choose(int key, Object value) {
        switch (key) {
            case 1: case 2: key++;
            case 3: return value instanceof int[] array ? array.length : Array.getLength(value);
        }
        switch (key) {
            case -100: return 1;
            case 1000: return value == null ? 2 : 3;
            default: throw new IllegalStateException();
        }
    }

    Number guarded(InputStream in, Object lock) throws IOException {
        Number result = null;
        try {
            synchronized (lock) { result = in.read(); }
            double half = result.intValue() / 2.0;
            result = half;
        } catch (EOFException | RuntimeException e) {
            result = 0L;
        } finally {
            in.close();
        }
        return result;
    }
}

class Construction extends AbstractList<Object> implements Cloneable {
    final Object[] items;

    Construction(boolean empty) { this(empty ? new String[0] : new Integer[] {1}); }
    Construction(Object[] items) { this.items = items.clone(); }
    public Object get(int i) { return new StringBuilder(i > 0 ? "a" : null).append(items[i]); }
    public int size() { return modCount + new Construction(items == null).modCount++; }
    Object copy(List<Object> other) throws CloneNotSupportedException { return other.isEmpty() ? super.clone() : this; }
    class Inner { int size() { return items.length; } }
}

interface Modern extends Comparator<String> {
    String NAME = Modern.class.getName();

    default Runnable task(long n) { return () -> System.out.println(NAME + n + describe()); }
    default Comparator<String> reversed() { return Comparator.super.reversed().thenComparing(String::length); }
    private String describe() { return String.valueOf(List.of(this).size()); }
}
