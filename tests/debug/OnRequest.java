/** OnRequest JCMD: asks twice for its own debugger to start. */
public class OnRequest {
    public static void main(String[] arguments) throws Exception {
        for (int i = 0; i < 2; i++)
            new ProcessBuilder(arguments[0], "" + ProcessHandle.current().pid(), "VM.start_java_debugging")
                .inheritIO().start().waitFor();
    }
}
