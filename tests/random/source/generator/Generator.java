package source.generator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Writes and compiles a random, deterministic, terminating Java program for each seed: Generator FOLDER SEED...
 *
 * <p>FOLDER/seedN gets Main.java and its classes, which need the driver's on their class path.
 */
public final class Generator {
    /** Bounds the trees that javac holds at once. */
    private static final int PROGRAMS_IN_A_TASK = 25;

    public static void main(String[] args) throws IOException {
        List<Path> sources = new ArrayList<>();
        for (int i = 1; i < args.length; i++) {
            Path folder = Files.createDirectories(Path.of(args[0], "seed" + args[i]));
            sources.add(Files.writeString(folder.resolve("Main.java"), ProgramWriter.write(Long.parseLong(args[i]))));
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        List<String> options = List.of("-d", args[0], "-g", "-proc:none", "-nowarn", "-Xlint:none");
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
            for (int start = 0; start < sources.size(); start += PROGRAMS_IN_A_TASK) {
                List<Path> some = sources.subList(start, Math.min(start + PROGRAMS_IN_A_TASK, sources.size()));
                if (!compiler.getTask(null, files, null, options, null, files.getJavaFileObjectsFromPaths(some)).call())
                    System.exit(1);
            }
        }
    }
}
