// flags: -Xmx64m
// Generations of loaders run hot inside long-lived callers, on two threads, and all of them are then freed.
// With arguments (generations, calls for each) it prints the resident memory as it goes.
import static java.lang.invoke.MethodType.methodType;
import static lib.Check.*;

import java.lang.invoke.*;
import java.lang.ref.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.*;
import lib.Loader;

class Main {
    public abstract static class Base {
        public abstract int step(int x);
    }

    public static class Plugin extends Base implements IntUnaryOperator {
        static final int[] TABLE = {3, 5, 7, 11};
        static final MethodHandle TWICE;
        static int salt;
        static {
            try {
                TWICE = MethodHandles.lookup().findStatic(Plugin.class, "twice", methodType(int.class, int.class));
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }
        static int twice(int x) { return 2 * x; }
        public Plugin(int salt) { Plugin.salt = salt; }
        @Override public int step(int x) { return TABLE[x & 3] + salt + new Plugin[1].length; }
        @Override public int applyAsInt(int x) {
            try {
                IntUnaryOperator add = y -> y + x;
                return add.applyAsInt((int) TWICE.invokeExact(x)) + salt;
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }
    }

    static final String NAME = "Main$Plugin";
    static final ReferenceQueue<Object> freed = new ReferenceQueue<>();
    static final Set<Reference<?>> pending = ConcurrentHashMap.newKeySet();
    static final AtomicInteger wrong = new AtomicInteger();

    static int viaInterface(IntUnaryOperator operator, int x) { return operator.applyAsInt(x); }

    static void exercise(Object plugin, int salt, int calls) {
        for (int x = 0; x < calls; x++)
            if (viaInterface((IntUnaryOperator) plugin, x) != 3 * x + salt
                    || ((Base) plugin).step(x) != (0xb753 >> (x & 3) * 4 & 15) + salt + 1)
                wrong.incrementAndGet();
    }

    static void generation(byte[] bytes, int salt, int calls) throws Throwable {
        Loader loader = new Loader().add(NAME, bytes);
        Class<?> type = loader.loadClass(NAME);
        exercise(type.getConstructor(int.class).newInstance(salt), salt, calls);
        pending.add(new PhantomReference<>(loader, freed));
        // Or the other thread could take the reference from the queue before it is in the set.
        Reference.reachabilityFence(loader);
        allFreed();
    }

    static boolean allFreed() {
        for (Reference<?> reference; (reference = freed.poll()) != null; ) pending.remove(reference);
        return pending.isEmpty();
    }

    static void measure(byte[] bytes, int generations, int calls) throws Throwable {
        for (int n = 1; n <= generations; n++) {
            generation(bytes, n, calls);
            if (n % (generations / 10) != 0) continue;
            for (String line : Files.readAllLines(Path.of("/proc/self/status")))
                if (line.startsWith("VmRSS")) show(n + " generations", line);
        }
    }

    public static void main(String[] args) throws Throwable {
        byte[] bytes = Loader.bytesOf(NAME);
        if (args.length > 0) {
            measure(bytes, Integer.parseInt(args[0]), Integer.parseInt(args[1]));
        } else {
            parallel(2, thread -> {
                for (int n = 0; n < 150; n++) {
                    generation(bytes, 2 * n + thread, 3000);
                    if (thread == 0 && n % 4 == 0) System.gc();
                }
            });
        }
        show("wrong answers", wrong.get());
        show("all freed", afterGc(Main::allFreed));
    }
}
