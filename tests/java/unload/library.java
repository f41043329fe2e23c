// A dead loader's native library is closed, so that another loader can open it afresh.
import static lib.Check.*;

import java.lang.ref.Reference;
import java.nio.file.*;
import lib.Loader;

class Main {
    public static class Native {
        static { System.loadLibrary("library"); }
        static native int count();
    }

    static void use() throws Throwable {
        Loader loader = new Loader().copy("Main$Native");
        show("calls", loader.call("Main$Native.count"), loader.call("Main$Native.count"));
        Reference.reachabilityFence(loader);
    }

    public static void main(String[] args) throws Throwable {
        for (int i = 0; i < 2; i++) {
            use();
            show("closed", afterGc(() -> !Files.readString(Path.of("/proc/self/maps")).contains("liblibrary.so")));
        }
    }
}
