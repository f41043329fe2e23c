import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;

/** Each method names, in the comment before it, what its last optimised code must and must not hold. */
class Adapting {
    static final RuntimeException FAILURE = new RuntimeException();
    static int base;

    // has "1039", lacks "call"
    static int servesItsLastPhase(int phase, int x) {
        return switch (phase) {
            case 0 -> base + x ^ 1000; case 1 -> base + x ^ 1001; case 2 -> base + x ^ 1002; case 3 -> base + x ^ 1003;
            case 4 -> base + x ^ 1004; case 5 -> base + x ^ 1005; case 6 -> base + x ^ 1006; case 7 -> base + x ^ 1007;
            case 8 -> base + x ^ 1008; case 9 -> base + x ^ 1009; case 10 -> base + x ^ 1010; case 11 -> base + x ^ 1011;
            case 12 -> base + x ^ 1012; case 13 -> base + x ^ 1013; case 14 -> base + x ^ 1014; case 15 -> base + x ^ 1015;
            case 16 -> base + x ^ 1016; case 17 -> base + x ^ 1017; case 18 -> base + x ^ 1018; case 19 -> base + x ^ 1019;
            case 20 -> base + x ^ 1020; case 21 -> base + x ^ 1021; case 22 -> base + x ^ 1022; case 23 -> base + x ^ 1023;
            case 24 -> base + x ^ 1024; case 25 -> base + x ^ 1025; case 26 -> base + x ^ 1026; case 27 -> base + x ^ 1027;
            case 28 -> base + x ^ 1028; case 29 -> base + x ^ 1029; case 30 -> base + x ^ 1030; case 31 -> base + x ^ 1031;
            case 32 -> base + x ^ 1032; case 33 -> base + x ^ 1033; case 34 -> base + x ^ 1034; case 35 -> base + x ^ 1035;
            case 36 -> base + x ^ 1036; case 37 -> base + x ^ 1037; case 38 -> base + x ^ 1038; case 39 -> base + x ^ 1039;
            default -> 0;
        };
    }

    static int tolerant(int x) {
        try {
            if (x % 2 == 0) throw FAILURE;
            return x;
        } catch (RuntimeException expected) {
            return 0;
        }
    }

    // has "call_static", lacks "throw"
    static int callsWhatKeepsCatching(int x) { return tolerant(x) + 1; }

    record Wide(Object a0, Object a1, Object a2, Object a3, Object a4, Object a5, Object a6, Object a7,
                Object a8, Object a9, Object b0, Object b1, Object b2, Object b3, Object b4, Object b5,
                Object b6, Object b7, Object b8, Object b9, Object c0, Object c1, Object c2, Object c3,
                Object c4, Object c5, Object c6, Object c7, Object c8, Object c9, Object d0, Object d1,
                Object d2, Object d3, Object d4, Object d5, Object d6, Object d7, Object d8, Object d9) {}

    static final Wide WIDE = new Wide(new int[0], new int[0], new int[0], new int[0], new int[0], new int[0], new int[0],
                                      new int[0], new int[0], new int[0], new int[0], new int[0], new int[0], new int[0],
                                      new int[0], new int[0], new int[0], new int[0], new int[0], new int[0], new int[0],
                                      new int[0], new int[0], new int[0], new int[0], new int[0], new int[0], new int[0],
                                      new int[0], new int[0], new int[0], new int[0], new int[0], new int[0], new int[0],
                                      new int[0], new int[0], new int[0], new int[0], new int[0]);
    static Object last;

    /* Its code keeps more constants than fit in a gap that is too short for a class's mirror. */
    // has "constant_ref", lacks "get_field"
    static void outlastsAFullHeap() {
        last = WIDE.a0; last = WIDE.a1; last = WIDE.a2; last = WIDE.a3; last = WIDE.a4;
        last = WIDE.a5; last = WIDE.a6; last = WIDE.a7; last = WIDE.a8; last = WIDE.a9;
        last = WIDE.b0; last = WIDE.b1; last = WIDE.b2; last = WIDE.b3; last = WIDE.b4;
        last = WIDE.b5; last = WIDE.b6; last = WIDE.b7; last = WIDE.b8; last = WIDE.b9;
        last = WIDE.c0; last = WIDE.c1; last = WIDE.c2; last = WIDE.c3; last = WIDE.c4;
        last = WIDE.c5; last = WIDE.c6; last = WIDE.c7; last = WIDE.c8; last = WIDE.c9;
        last = WIDE.d0; last = WIDE.d1; last = WIDE.d2; last = WIDE.d3; last = WIDE.d4;
        last = WIDE.d5; last = WIDE.d6; last = WIDE.d7; last = WIDE.d8; last = WIDE.d9;
    }

    /** Leaves no room for what never moves: mirrors, and the constants of optimised code. */
    static void callWithFullHeap() {
        Class<?>[] kinds = {int.class, long.class, char.class, short.class, byte.class, float.class, double.class,
                            boolean.class, Object.class, String.class, Wide.class, Adapting.class, Class.class,
                            Byte.class, Short.class, Integer.class, Long.class, Float.class, Double.class, Void.class,
                            Number.class, Thread.class, Error.class, Math.class, System.class, Runtime.class};
        Object[] ballast = new Object[1000];
        outlastsAFullHeap();
        try {
            for (int i = 0;; i++) ballast[i] = new byte[40_000];
        } catch (OutOfMemoryError full) {
            base++;
        }
        try {
            for (int i = 0;; i++) kinds[i % kinds.length] = kinds[i % kinds.length].arrayType();
        } catch (OutOfMemoryError full) {
            for (int i = 0; i < 4; i++) outlastsAFullHeap();
        }
    }

    static void dropAClass() throws Exception {
        byte[] file = Adapting.class.getResourceAsStream("Adapting$Wide.class").readAllBytes();
        new ClassLoader() {
            { defineClass(null, file, 0, file.length); }
        };
    }

    static void changePhases() {
        for (int phase = 0; phase < 40; phase++)
            for (int i = 0; i < 5000; i++) servesItsLastPhase(phase, i);
    }

    /** Prints the bytes of code that a pause for unloading frees. */
    static void freeSupersededCode() throws Exception {
        MemoryPoolMXBean code = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().endsWith("Threaded Code")).findFirst().orElseThrow();
        long freed = 0;
        for (int round = 0; round < 2; round++) {
            if (round == 1) changePhases();
            dropAClass();
            long before = code.getUsage().getUsed();
            System.gc();
            freed = before - code.getUsage().getUsed();
        }
        System.out.println(freed);
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "servesItsLastPhase" -> changePhases();
            case "callsWhatKeepsCatching" -> {
                for (int i = 0; i < 5000; i++) callsWhatKeepsCatching(i);
            }
            case "outlastsAFullHeap" -> {
                callWithFullHeap();
                for (int i = 0; i < 5000; i++) outlastsAFullHeap();
            }
            default -> freeSupersededCode();
        }
    }
}
