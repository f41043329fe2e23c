import java.io.*;
import java.lang.management.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.remote.*;

/** Watches another VM over remote JMX, as a monitoring system does. */
public class Monitored {
    public static class Server {
        static byte[] kept = new byte[20 << 20];

        public static void main(String[] args) {
            System.out.println("ready");
        }
    }

    static JMXConnector connect(int port, String password) throws IOException {
        return JMXConnectorFactory.connect(new JMXServiceURL("service:jmx:rmi:///jndi/rmi://" + Child.HOST + ":" + port + "/jmxrmi"),
                Map.of(JMXConnector.CREDENTIALS, new String[] {"operator", password}));
    }

    static void readEverything(MBeanServerConnection server) throws Exception {
        for (ObjectName name : server.queryNames(null, null))
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes())
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) throw e;
                }
    }

    public static void main(String[] vm) throws Exception {
        int port = Child.freePorts(1)[0];
        Files.writeString(Path.of("access"), "operator readwrite\n");
        Path passwords = Files.writeString(Files.createTempFile(Path.of(""), "passwords", null), "operator sesame\n");
        List<String> options = new ArrayList<>(List.of("-Xmx100m", "-Djava.rmi.server.hostname=" + Child.HOST));
        for (String setting : List.of("port=" + port, "rmi.port=" + port, "host=" + Child.HOST, "ssl=false",
                     "access.file=access", "password.file=" + passwords))
            options.add("-Dcom.sun.management.jmxremote." + setting);
        Child child = new Child(vm, options, Server.class.getName());
        child.out.readLine();
        try {
            connect(port, "guess");
        } catch (SecurityException e) {
            System.out.println("a wrong password is refused");
        }
        try (JMXConnector connector = connect(port, "sesame")) {
            MBeanServerConnection server = connector.getMBeanServerConnection();
            readEverything(server);
            RuntimeMXBean runtime = ManagementFactory.getPlatformMXBean(server, RuntimeMXBean.class);
            System.out.println("process " + (runtime.getPid() == child.process.pid()) + " "
                    + runtime.getVmName().equals(System.getProperty("java.vm.name")));

            CountDownLatch notified = new CountDownLatch(1);
            for (ObjectName collector : server.queryNames(new ObjectName("java.lang:type=GarbageCollector,*"), null))
                server.addNotificationListener(collector, (notification, unused) -> notified.countDown(), null, null);
            MemoryMXBean memory = ManagementFactory.getPlatformMXBean(server, MemoryMXBean.class);
            memory.gc();
            notified.await();
            long megabytes = memory.getHeapMemoryUsage().getUsed() >> 20;
            System.out.println("heap " + (megabytes >= 20 && megabytes < 50));
            System.out.println("threads " + Arrays.stream(
                    ManagementFactory.getPlatformMXBean(server, ThreadMXBean.class).dumpAllThreads(true, true))
                    .anyMatch(info -> Arrays.toString(info.getStackTrace()).contains("Child.lambda$main")));
        }
        child.process.toHandle().destroy();
        System.out.println("status " + child.process.waitFor());
    }
}
