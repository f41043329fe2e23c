// availableProcessors follows a change of the affinity, unless a flag has set it.
import static lib.Check.*;

import java.nio.file.*;

class Main {
    static boolean allow(String processors) throws Exception {
        return new ProcessBuilder("taskset", "-acp", processors, "" + ProcessHandle.current().pid()).start().waitFor() == 0;
    }

    public static void main(String[] args) throws Throwable {
        String all = Files.readString(Path.of("/proc/self/status")).split("Cpus_allowed_list:\\s*")[1].split("\n")[0];
        Runtime runtime = Runtime.getRuntime();
        int before = runtime.availableProcessors();
        eventually(() -> allow(all.split("\\D")[0]));
        Thread.sleep(50);
        show("confined", runtime.availableProcessors());
        eventually(() -> allow(all));
        show("as before", eventually(() -> runtime.availableProcessors() == before));
    }
}
