// Each class of a ring of supertypes is loaded by a thread of its own, which holds the loader's lock for that
// name. All must fail, and none may wait for ever. An open chain loads as usual.
import static lib.Check.*;

import java.util.*;
import java.util.concurrent.*;
import lib.Gen;

class Main extends ClassLoader {
    static { registerAsParallelCapable(); }

    final Map<String, byte[]> files = new HashMap<>();
    final CountDownLatch allLocked;

    Main(int length, boolean closed, boolean interfaces) {
        allLocked = new CountDownLatch(length);
        for (int i = 0; i < length; i++) {
            String header = (interfaces ? "public abstract interface C" : "public C") + i;
            if (closed || i + 1 < length) header += (interfaces ? " implements C" : " extends C") + (i + 1) % length;
            files.put("C" + i, Gen.of(header).bytes());
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        allLocked.countDown();
        try {
            allLocked.await();
        } catch (InterruptedException e) {
            throw new ClassNotFoundException(name, e);
        }
        return defineClass(name, files.get(name), 0, files.get(name).length);
    }

    static void race(int length, boolean closed, boolean interfaces) throws Throwable {
        Main loader = new Main(length, closed, interfaces);
        String[] outcomes = new String[length];
        Thread[] threads = new Thread[length];
        for (int i = 0; i < length; i++) {
            int index = i;
            threads[i] = spawn(() -> outcomes[index] = outcome(() -> loader.loadClass("C" + index)));
        }
        eventually(() -> Arrays.stream(threads).noneMatch(Thread::isAlive));
        show((closed ? "ring of " : "chain of ") + length, (Object) outcomes);
    }

    public static void main(String[] args) throws Throwable {
        for (boolean interfaces : new boolean[] {false, true}) {
            race(2, true, interfaces);
            race(3, true, interfaces);
            race(4, false, interfaces);
        }
    }
}
