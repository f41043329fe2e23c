import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/**
 * CompileEach SOURCE_PATH CLASS_PATH (SOURCE OUTPUT)...: compiles each source into its own folder. The programs
 * all have a class Main, so one javac command cannot take them together, and a JVM for each is slow. A source that
 * names the option for preview features is compiled with it.
 */
class CompileEach {
    public static void main(String[] args) throws Exception {
        for (int i = 2; i < args.length; i += 2) {
            List<String> options = new ArrayList<>(List.of("-g", "-encoding", "UTF-8", "-proc:none", "-nowarn",
                    "-sourcepath", args[0], "-cp", args[1], "-d", args[i + 1], args[i]));
            if (Files.readString(Path.of(args[i])).contains("--enable-preview"))
                options.addAll(List.of("--enable-preview", "-source", "" + Runtime.version().feature()));
            int status = ToolProvider.getSystemJavaCompiler().run(null, null, null, options.toArray(String[]::new));
            if (status != 0) System.exit(status);
        }
    }
}
