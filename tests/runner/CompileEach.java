import javax.tools.ToolProvider;

/**
 * CompileEach SOURCE_PATH CLASS_PATH (SOURCE OUTPUT)...: compiles each source into its own folder. The programs
 * all have a class Main, so one javac command cannot take them together, and a JVM for each is slow.
 */
class CompileEach {
    public static void main(String[] args) {
        for (int i = 2; i < args.length; i += 2) {
            int status = ToolProvider.getSystemJavaCompiler().run(null, null, null, "-g", "-encoding", "UTF-8",
                    "-proc:none", "-nowarn", "-sourcepath", args[0], "-cp", args[1], "-d", args[i + 1], args[i]);
            if (status != 0) System.exit(status);
        }
    }
}
