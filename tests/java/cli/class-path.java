// Reports how it was launched; class-path.sh launches it from jars, wildcards, argument files and the environment.
import static lib.Check.*;

import java.io.*;
import java.util.*;

class Main {
    public static void main(String[] args) throws Throwable {
        if (args.length > 0 && args[0].equals("pack")) {
            pack();
            return;
        }
        show("main", args, System.getProperty("java.class.path"), System.getProperty("p"),
                outcome(() -> Class.forName("Extra")
                                           .getProtectionDomain()
                                           .getCodeSource()
                                           .getLocation()
                                           .getPath()
                                           .replaceAll(".*/", "")),
                Main.class.getResource("/note.txt") != null, String.class.getDeclaredField("value").trySetAccessible());
    }
    static void pack() throws IOException {
        new File("deps").mkdir();
        jar("deps/extra.jar", "", "Extra.class");
        List<String> names = new ArrayList<>(List.of("Main.class", "note.txt"));
        for (String name : new File(System.getenv("CLASSES"), "lib").list()) names.add("lib/" + name);
        String[] app = names.toArray(new String[0]);
        jar("app.jar", "Main-Class: Main\nClass-Path: missing.jar deps/extra.jar\nAdd-Opens: java.base/java.lang\n",
                app);
        jar("bare.jar", "", app);
    }
    static void jar(String name, String attributes, String... entries) throws IOException {
        var manifest = new java.util.jar.Manifest(
                new ByteArrayInputStream(("Manifest-Version: 1.0\n" + attributes).getBytes()));
        try (var out = new java.util.jar.JarOutputStream(new FileOutputStream(name), manifest)) {
            for (String entry : entries) {
                out.putNextEntry(new java.util.jar.JarEntry(entry));
                if (entry.endsWith(".class")) ClassLoader.getSystemResourceAsStream(entry).transferTo(out);
            }
        }
    }
}

class Extra {}
