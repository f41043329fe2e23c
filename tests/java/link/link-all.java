// flags: -Xverify:all
// Links every class of java.logging, java.sql and ASM, and prints those that are refused.
// With arguments it takes those jars and modules ("jrt:" for all) instead: compare the output of two VMs.
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Stream;
import java.util.zip.*;

class Main {
    static int linked;

    static void link(String file, ClassLoader loader) {
        if (!file.endsWith(".class") || file.endsWith("module-info.class") || file.startsWith("META-INF")) return;
        String name = file.substring(0, file.length() - ".class".length()).replace('/', '.');
        try {
            Class.forName(name, false, loader).getConstructors(); // Links it, and initialises nothing.
            linked++;
        } catch (LinkageError | SecurityException | ClassNotFoundException e) {
            System.out.println(name + ": " + e.getClass().getSimpleName());
        }
    }

    static void linkModule(Module module) throws Exception {
        Path root = Path.of(URI.create("jrt:/" + module.getName()));
        try (Stream<Path> files = Files.walk(root)) {
            files.map(file -> root.relativize(file).toString()).sorted().forEach(file -> link(file, module.getClassLoader()));
        }
    }

    static void linkJar(Path path) throws Exception {
        try (ZipFile jar = new ZipFile(path.toFile());
                URLClassLoader loader = new URLClassLoader(new URL[] {path.toUri().toURL()}, null)) {
            for (ZipEntry entry : Collections.list(jar.entries())) link(entry.getName(), loader);
        }
    }

    public static void main(String[] args) throws Exception {
        List<Module> modules = new ArrayList<>(ModuleLayer.boot().modules());
        modules.sort(Comparator.comparing(Module::getName));
        for (String source : args.length > 0 ? args : new String[] {"jrt:java.logging", "jrt:java.sql", System.getenv("ASM")}) {
            linked = 0;
            if (!source.startsWith("jrt:")) linkJar(Path.of(source));
            for (Module module : modules)
                if (source.equals("jrt:") || source.equals("jrt:" + module.getName())) linkModule(module);
            System.out.println(args.length > 0 ? source + ": " + linked + " linked" : "over 20 linked: " + (linked > 20));
        }
    }
}
