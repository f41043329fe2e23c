// With an argument, an agent attaches, and changes a method that packed code has inlined while that code runs.
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.tools.attach.VirtualMachine;
import java.lang.instrument.*;
import java.nio.file.*;
import java.util.jar.*;

class Redefining {
    static class Price { static int get() { return 0x61616161; } }

    static volatile Instrumentation instrumentation;
    static volatile boolean isWaiting;

    public static void agentmain(String options, Instrumentation given) { instrumentation = given; }

    static void attach() throws Exception {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Agent-Class", "Redefining");
        manifest.getMainAttributes().putValue("Can-Redefine-Classes", "true");
        Path jar = Files.createTempFile("agent", ".jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        VirtualMachine.attach("" + ProcessHandle.current().pid()).loadAgent(jar.toString());
        Files.delete(jar);
    }

    static void setPrice(String letters) {
        try (var in = Price.class.getResourceAsStream("Redefining$Price.class")) {
            if (instrumentation == null) attach();
            byte[] bytes = new String(in.readAllBytes(), ISO_8859_1).replace("aaaa", letters).getBytes(ISO_8859_1);
            instrumentation.redefineClasses(new ClassDefinition(Price.class, bytes));
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    static boolean awaitChange(long patience) {
        for (long i = 0; i < patience; i++) {
            isWaiting = true;
            if (Price.get() != 0x61616161) return true;
        }
        return false;
    }

    static long descend(int depth, Runnable atBottom) {
        long sum = 0;
        if (depth > 0) sum = descend(depth - 1, atBottom);
        else atBottom.run();
        sum += Price.get();
        for (int i = 0; i < 500; i++) sum = sum * 3 + Price.get();
        return sum;
    }

    static boolean changes;

    public static void main(String[] args) throws Exception {
        Runnable change = () -> { if (changes) setPrice("cccc"); };
        Rounds.repeat("before", () -> awaitChange(50_000) + " " + descend(200, change));
        if (args.length == 0) return;
        if (args[0].equals("waiting")) {
            isWaiting = false;
            new Thread(() -> {
                while (!isWaiting) Thread.yield();
                setPrice("bbbb");
            }).start();
            System.out.println(awaitChange(Long.MAX_VALUE));
        } else {
            changes = true;
            System.out.println(descend(200, change));
            changes = false;
        }
        Rounds.repeat("after", () -> descend(200, change));
    }
}
