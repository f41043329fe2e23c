// flags: -XX:MaxDirectMemorySize=3m -Xmx64m -Xss2m -Djava.ext.dirs= -Djava.endorsed.dirs=
// HotSpotDiagnosticMXBean reports the options that libraries size themselves by.
import static lib.Check.*;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

class Main {
    public static void main(String[] args) {
        var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : "MaxDirectMemorySize MaxHeapSize ThreadStackSize DisableExplicitGC Absent".split(" "))
            attempt(name, () -> bean.getVMOption(name).getValue());
        attempt("changing", () -> bean.setVMOption("MaxHeapSize", "1"));
        show("empty folders", "".equals(System.getProperty("java.ext.dirs")), "".equals(System.getProperty("java.endorsed.dirs")));
    }
}
