// flags: -XX:+UseZGC
// A listener hears of each collection and what it freed, and the beans remember the last one.
import static lib.Check.*;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

class Main {
    static final int SIZE = 32 << 20;

    static long used(Map<String, MemoryUsage> pools) {
        return pools.values().stream().mapToLong(MemoryUsage::getUsed).sum();
    }

    public static void main(String[] args) throws Throwable {
        var collectors = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
        BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
        for (var collector : collectors)
            ((NotificationEmitter) collector).addNotificationListener((n, handback) -> heard.add(n), null, null);

        long start = ManagementFactory.getRuntimeMXBean().getUptime();
        sink = new byte[SIZE];
        System.gc();
        sink = null;
        System.gc();
        GarbageCollectionNotificationInfo report;
        GcInfo info;
        do {
            report = GarbageCollectionNotificationInfo.from((CompositeData) heard.take().getUserData());
            info = report.getGcInfo();
        } while (used(info.getMemoryUsageBeforeGc()) - used(info.getMemoryUsageAfterGc()) < SIZE / 2);
        show("heard", report.getGcAction(), info.getDuration() >= 0,
                info.getEndTime() <= ManagementFactory.getRuntimeMXBean().getUptime(), info.getEndTime() > start - 1000);

        String name = report.getGcName();
        var collector = collectors.stream().filter(c -> c.getName().equals(name)).findFirst().get();
        show("last", collector.getLastGcInfo().getId() >= info.getId(),
                collector.getLastGcInfo().getId() <= collector.getCollectionCount());
        long kept = ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed()).sum();
        show("after the collection", kept > 0, kept < SIZE);
    }
}
