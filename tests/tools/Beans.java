import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** Asks the VM that it runs on for diagnostic commands, and for a heap dump at each path. */
class Beans {
    public static void main(String[] paths) throws Exception {
        Server.populate();
        for (String path : paths) {
            try {
                ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(path, true);
                System.out.println("dumped");
            } catch (java.io.IOException e) {
                System.out.println(e);
            }
        }
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("com.sun.management:type=DiagnosticCommand");
        System.out.println(
                Arrays.stream(server.getMBeanInfo(name).getOperations()).map(MBeanOperationInfo::getName).toList());
        for (String option : new String[] {"-l", "-x"}) {
            try {
                Object text = server.invoke(name, "threadPrint", new Object[] {new String[] {option}},
                        new String[] {String[].class.getName()});
                System.out.println(text.toString().contains("Found one Java-level deadlock"));
            } catch (RuntimeException e) {
                System.out.println(e.getCause());
            }
        }
    }
}
