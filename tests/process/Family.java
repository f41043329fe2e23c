import java.nio.file.Path;

/** Says what it runs on, and has a child that it starts from java.home do the same. */
public class Family {
    public static void main(String[] args) throws Exception {
        String home = System.getProperty("java.home");
        String command = ProcessHandle.current().info().command().orElseThrow();
        System.out.println(System.getProperty("java.vm.name") + "|" + home + "|" + command + "|" + String.join(",", args));
        if (args.length > 0) {
            String java = Path.of(home, "bin", "java").toString();
            ProcessBuilder child = new ProcessBuilder(java, "-server", "-cp", System.getProperty("java.class.path"), "Family");
            System.exit(child.inheritIO().start().waitFor());
        }
    }
}
