// Libraries read the width of the VM from its name, and the JDK's release from its version.
import static lib.Check.*;

import java.lang.management.ManagementFactory;

class Main {
    public static void main(String[] args) {
        var runtime = ManagementFactory.getRuntimeMXBean();
        show("name", runtime.getVmName().endsWith(" 64-Bit Server VM"));
        show("version", Runtime.Version.parse(runtime.getVmVersion()).version().equals(Runtime.version().version()));
    }
}
