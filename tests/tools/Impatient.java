import java.io.File;

/** A system class loader, which runs before the VM is complete. It asks to attach as a tool does. */
public class Impatient extends ClassLoader {
    public Impatient(ClassLoader parent) throws Exception {
        super(parent);
        String pid = Long.toString(ProcessHandle.current().pid());
        new File(".attach_pid".concat(pid)).createNewFile();
        new ProcessBuilder("sh", "-c", "kill -QUIT ".concat(pid)).start().waitFor();
    }
}
