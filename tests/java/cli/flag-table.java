// Launchers read flags and their origins from a trial run's table, and libraries read and set them through a bean.
import static lib.Check.*;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.management.ManagementFactory;
import java.util.*;

class Main {
    public static void main(String[] args) {
        var bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : ("MaxHeapSize MaxRAMPercentage OnError OnOutOfMemoryError HeapDumpPath UseCompressedOops "
                + "ObjectAlignmentInBytes CompactStrings NativeMemoryTracking ThreadStackSize").split(" ")) {
            VMOption option = bean.getVMOption(name);
            show(name, "'" + option.getValue() + "'", option.getOrigin() == VMOption.Origin.VM_CREATION,
                    option.isWriteable());
        }

        bean.setVMOption("HeapDumpPath", "set é.hprof");
        bean.setVMOption("HeapDumpOnOutOfMemoryError", "true");
        attempt("too high", () -> bean.setVMOption("HeapDumpGzipLevel", "10"));
        bean.setVMOption("HeapDumpGzipLevel", "1");
        bean.getDiagnosticOptions().stream().filter(option -> option.getOrigin() == VMOption.Origin.MANAGEMENT)
                .sorted(Comparator.comparing(VMOption::getName))
                .forEach(option -> show("set " + option.getName(), option.getValue()));
        attempt("too much", () -> sink = new long[1 << 27]);
    }
}
