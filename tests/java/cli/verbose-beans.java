// The memory and class beans switch the logs on and off.
import java.lang.management.*;

class Main {
    static class Early {}
    static class Logged {}
    static class Late {}

    static void set(boolean on) {
        ManagementFactory.getMemoryMXBean().setVerbose(on);
        ManagementFactory.getClassLoadingMXBean().setVerbose(on);
        System.out.println("verbose " + ManagementFactory.getMemoryMXBean().isVerbose() + " "
                + ManagementFactory.getClassLoadingMXBean().isVerbose());
    }

    public static void main(String[] args) {
        new Early();
        set(true);
        new Logged();
        System.gc();
        set(false);
        new Late();
    }
}
