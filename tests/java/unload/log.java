// The log names each class that is unloaded, and the management bean counts it.
import static lib.Check.*;

import java.lang.management.ManagementFactory;
import lib.Gen;

class Main {
    static Object kept;

    public static void main(String[] args) throws Throwable {
        kept = Gen.load(Gen.of("p/Kept")).loadClass("p.Kept");
        Gen.load(Gen.of("p/Dropped")).loadClass("p.Dropped").arrayType();
        show("counted", afterGc(() -> ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() > 0));
        System.gc();
    }
}
