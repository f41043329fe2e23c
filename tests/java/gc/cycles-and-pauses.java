// flags: -XX:+UseZGC -Xmx128m
// Monitors tell concurrent cycles from pauses, and find the heap and the classes, by the names that ZGC uses.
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
    static boolean isCycle(String name) { return name.startsWith("ZGC") && name.endsWith("Cycles"); }
    static boolean isPause(String name) { return name.startsWith("ZGC") && name.endsWith("Pauses"); }

    static long mostOf(GcInfo info) {
        return info.getMemoryUsageAfterGc().values().stream().mapToLong(MemoryUsage::getUsed).sum();
    }

    public static void main(String[] args) throws Throwable {
        var collectors = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class);
        show("each is known", collectors.stream().allMatch(c -> isCycle(c.getName()) || isPause(c.getName())));
        var heaps = Set.of("ZHeap", "ZGC Old Generation");
        show("each manages the heap",
                collectors.stream().allMatch(c -> Arrays.stream(c.getMemoryPoolNames()).anyMatch(heaps::contains)));
        show("classes", ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getName().equals("Metaspace")).map(MemoryPoolMXBean::getType).toList());

        BlockingQueue<GarbageCollectionNotificationInfo> heard = new LinkedBlockingQueue<>();
        for (var collector : collectors)
            ((NotificationEmitter) collector).addNotificationListener((n, handback) ->
                    heard.add(GarbageCollectionNotificationInfo.from((CompositeData) n.getUserData())), null, null);
        System.gc();
        var pauses = new ArrayList<GarbageCollectionNotificationInfo>();
        GarbageCollectionNotificationInfo cycle;
        while (!isCycle((cycle = heard.take()).getGcName()) || !cycle.getGcCause().equals("System.gc()"))
            if (isPause(cycle.getGcName()) && cycle.getGcCause().equals("System.gc()")) pauses.add(cycle);
        GcInfo whole = cycle.getGcInfo();
        show("cycle", cycle.getGcAction(), mostOf(whole) > 0);
        show("pauses", pauses.size() >= 2, pauses.stream().map(p -> p.getGcAction()).distinct().toList());
        show("within the cycle", pauses.stream().map(p -> p.getGcInfo())
                .allMatch(p -> p.getStartTime() >= whole.getStartTime() && p.getEndTime() <= whole.getEndTime()));
        show("without figures", pauses.stream().allMatch(p -> mostOf(p.getGcInfo()) == 0));

        var last = pauses.get(pauses.size() - 1);
        var counter = collectors.stream().filter(c -> c.getName().equals(last.getGcName())).findFirst().get();
        show("counted", counter.getLastGcInfo().getId() >= last.getGcInfo().getId(),
                counter.getCollectionCount() >= last.getGcInfo().getId());
    }
}
