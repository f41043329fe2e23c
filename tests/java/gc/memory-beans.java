// The memory pools' figures follow what the program does, and a monitoring tool can read every platform bean.
import static lib.Check.*;

import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import javax.management.*;

class Main {
    static final List<MemoryPoolMXBean> POOLS = ManagementFactory.getMemoryPoolMXBeans();

    static long used(MemoryType type, Function<MemoryPoolMXBean, MemoryUsage> usage) {
        return POOLS.stream().filter(pool -> pool.getType() == type).map(usage).mapToLong(MemoryUsage::getUsed).sum();
    }

    static List<String> unreadableAttributes() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        List<String> failures = new ArrayList<>();
        for (ObjectName name : server.queryNames(null, null))
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes())
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (JMRuntimeException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException))
                        failures.add(name + " " + attribute.getName() + " " + e.getCause());
                }
        return failures;
    }

    public static void main(String[] args) throws Throwable {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        long before = memory.getNonHeapMemoryUsage().getUsed();
        show("unreadable", unreadableAttributes());
        show("classes take room", memory.getNonHeapMemoryUsage().getUsed() > before,
                used(MemoryType.NON_HEAP, MemoryPoolMXBean::getPeakUsage) > before);

        int size = 64 << 20;
        sink = new byte[size];
        sink = null;
        show("freed", afterGc(() -> used(MemoryType.HEAP, MemoryPoolMXBean::getUsage) < size));
        show("peak", used(MemoryType.HEAP, MemoryPoolMXBean::getPeakUsage) >= size);
        POOLS.forEach(MemoryPoolMXBean::resetPeakUsage);
        show("after a reset", used(MemoryType.HEAP, MemoryPoolMXBean::getPeakUsage) < size);

        boolean agree = true;
        for (MemoryManagerMXBean manager : ManagementFactory.getMemoryManagerMXBeans())
            for (MemoryPoolMXBean pool : POOLS)
                agree &= List.of(manager.getMemoryPoolNames()).contains(pool.getName())
                        == List.of(pool.getMemoryManagerNames()).contains(manager.getName());
        show("pools and managers agree", agree);

        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        CyclicBarrier all = new CyclicBarrier(20);
        parallel(20, i -> all.await());
        int peak = threads.getPeakThreadCount();
        threads.resetPeakThreadCount();
        show("peak of threads", peak > 20, threads.getPeakThreadCount() < 20);
    }
}
