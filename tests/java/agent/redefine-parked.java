// releases: 21-
// A parked virtual thread keeps the version that it runs, and its next calls run the newest.
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static lib.Check.*;

import java.io.FileOutputStream;
import java.lang.instrument.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.jar.*;
import lib.Loader;

class Sleeper {
    static String name() { return "version-00"; }

    static String sleep(Semaphore awake, Semaphore asleep) {
        for (int i = 0; i < 20; i++) sink = name();
        asleep.release();
        awake.acquireUninterruptibly();
        return "slept in version-00".concat(", woke in ") + name();
    }
}

class Main {
    static Instrumentation instrumentation;

    public static void premain(String options, Instrumentation given) { instrumentation = given; }

    static void redefine(int number) throws Exception {
        String file = new String(Loader.bytesOf("Sleeper"), ISO_8859_1).replace("version-00", "version-" + number);
        instrumentation.redefineClasses(new ClassDefinition(Sleeper.class, file.getBytes(ISO_8859_1)));
    }

    public static void main(String[] args) throws Throwable {
        if (instrumentation == null) {
            Manifest manifest = new Manifest();
            for (String line : List.of("Manifest-Version=1.0", "Premain-Class=Main", "Can-Redefine-Classes=true"))
                manifest.getMainAttributes().putValue(line.split("=")[0], line.split("=")[1]);
            new JarOutputStream(new FileOutputStream("agent.jar"), manifest).close();
            return;
        }
        Semaphore awake = new Semaphore(0), asleep = new Semaphore(0);
        List<Future<String>> results = new ArrayList<>();
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
        for (int number = 10; number < 22; number++) {
            redefine(number);
            for (int i = 0; i < 400; i++) Sleeper.sleep(new Semaphore(1), new Semaphore(0));
            if (number % 3 == 1) {
                results.add(threads.submit(() -> Sleeper.sleep(awake, asleep)));
                asleep.acquire();
            }
            System.gc();
        }
        awake.release(results.size());
        for (Future<String> result : results) System.out.println(result.get());
    }
}
