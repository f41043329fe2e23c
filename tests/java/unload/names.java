// flags: -Xmx32m
// Every generation has names of its own, for its package, classes, members and constants, its lambda and its
// proxy. The names go when their classes do, and those that another class shares stay right.
// With an argument (generations) it prints the resident memory ten times.
import static lib.Check.*;

import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.function.*;
import lib.Loader;

class Main {
    static final String MARK = "XXXXXXXX";
    static final List<String> NAMES = List.of("Main$PluginXXXXXXXX", "Main$FaceXXXXXXXX", "Main$PairXXXXXXXX");

    /** This generation's copies of the classes, with its number in place of every mark. */
    static Loader generation(List<String> files, int number) {
        String tag = String.valueOf(10_000_000 + number);
        Loader loader = new Loader();
        for (int i = 0; i < NAMES.size(); i++)
            loader.add(NAMES.get(i).replace(MARK, tag), files.get(i).replace(MARK, tag).getBytes(StandardCharsets.ISO_8859_1));
        return loader;
    }

    static boolean works(Loader loader, int number) throws Throwable {
        String tag = String.valueOf(10_000_000 + number);
        return loader.call("Main$Plugin" + tag + ".run" + tag).equals("text" + tag + " call" + tag + " left" + tag + " 2");
    }

    public interface FaceXXXXXXXX {
        String callXXXXXXXX(PluginXXXXXXXX[] plugins);
    }

    public record PairXXXXXXXX(PluginXXXXXXXX leftXXXXXXXX) {}

    public static class PluginXXXXXXXX {
        String fieldXXXXXXXX = "textXXXXXXXX";

        public static String runXXXXXXXX() {
            PluginXXXXXXXX plugin = new PluginXXXXXXXX();
            PluginXXXXXXXX[] plugins = {plugin, plugin};
            FaceXXXXXXXX lambda = ignored -> plugin.fieldXXXXXXXX;
            FaceXXXXXXXX proxy = (FaceXXXXXXXX) Proxy.newProxyInstance(PluginXXXXXXXX.class.getClassLoader(),
                    new Class<?>[] {FaceXXXXXXXX.class}, (self, method, arguments) -> method.getName());
            return lambda.callXXXXXXXX(plugins) + " " + proxy.callXXXXXXXX(plugins) + " "
                    + PairXXXXXXXX.class.getRecordComponents()[0].getAccessor().getName() + " " + plugins.length;
        }
    }

    static long residentKb() throws Exception {
        for (String line : Files.readAllLines(Path.of("/proc/self/status")))
            if (line.startsWith("VmRSS")) return Long.parseLong(line.replaceAll("\\D", ""));
        throw new AssertionError();
    }

    public static void main(String[] args) throws Throwable {
        List<String> files = new ArrayList<>();
        for (String name : NAMES) files.add(new String(Loader.bytesOf(name), StandardCharsets.ISO_8859_1));
        if (args.length > 0) {
            int count = Integer.parseInt(args[0]);
            for (int n = 1; n <= count; n++) {
                if (!works(generation(files, n), n)) throw new AssertionError(n);
                if (n % (count / 10) == 0) show(n + " generations", residentKb(), "KB");
            }
            return;
        }
        Loader survivor = generation(files, 1);
        show("first", works(survivor, 1));
        // Names come back while they are in use, while they wait to be freed, and afterwards.
        parallel(2, thread -> {
            for (int n = 0; n < 12; n++) {
                if (!works(generation(files, n % 5), n % 5)) show("wrong", n);
                if (n % 2 == thread) System.gc();
            }
        });
        show("survivor", works(survivor, 1));
    }
}
