import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;

/** Sums up each recording with the JDK's own reader: a line for each figure, with the file's number first. */
public class ReadRecording {
    static final Map<String, Double> FIGURES = new TreeMap<>();

    static void add(String name, double amount) {
        FIGURES.merge(name, amount, Double::sum);
    }

    static void highest(String name, double amount) {
        FIGURES.merge(name, amount, Math::max);
    }

    /** The innermost of the test's own methods. */
    static String place(RecordedEvent event) {
        if (event.getStackTrace() == null) return "nowhere";
        for (RecordedFrame frame : event.getStackTrace().getFrames()) {
            String type = frame.getMethod().getType().getName();
            if (type.matches("(Recorded|Server|Chores).*")) return frame.getMethod().getName();
        }
        return "elsewhere";
    }

    static String name(RecordedClass type) {
        return type == null ? "null" : type.getName();
    }

    static void read(RecordedEvent event) {
        String type = event.getEventType().getName().substring("jdk.".length());
        double millis = event.getDuration().toNanos() / 1e6;
        RecordedThread thread = event.hasField("sampledThread") ? event.getThread("sampledThread") : event.getThread();
        add(type, 1);
        highest("latest", event.getEndTime().toEpochMilli());
        FIGURES.merge("earliest " + type, (double) event.getStartTime().toEpochMilli(), Math::min);
        switch (type) {
            case "ExecutionSample", "NativeMethodSample" -> add("cpu " + thread.getJavaName() + " " + place(event), 1);
            case "ObjectAllocationSample" -> {
                RecordedClass made = event.getClass("objectClass");
                add("bytes " + thread.getJavaName() + " " + place(event) + " " + name(made) + " "
                        + made.getClassLoader().getName(), event.getLong("weight"));
            }
            case "JavaMonitorEnter", "JavaMonitorWait" -> highest(type + " " + thread.getJavaName() + " " + place(event)
                    + " " + name(event.getClass("monitorClass")), millis);
            case "ThreadPark" -> highest("park " + place(event) + " " + name(event.getClass("parkedClass")), millis);
            case "ThreadSleep" -> highest("sleep " + place(event) + " " + event.getDuration("time").toMillis(), millis);
            case "ThreadStart", "ThreadEnd" -> add(type + " " + event.getThread("thread").getJavaName(), 1);
            case "GarbageCollection" -> {
                add("cause " + event.getString("cause"), 1);
                add("sum of pauses", event.getDuration("sumOfPauses").toNanos() / 1e6);
            }
            case "GCPhasePause" -> add("pauses", millis);
            case "GCHeapSummary" -> highest("used " + event.getString("when"), event.getLong("heapUsed"));
            case "CPULoad" -> highest("load", event.getFloat("jvmUser") + event.getFloat("jvmSystem"));
            case "JavaThreadStatistics" -> highest("threads started", event.getLong("accumulatedCount"));
            case "JVMInformation" -> highest("pid of " + event.getString("javaArguments"), event.getLong("pid"));
            case "GCHeapConfiguration" -> highest("heap", event.getLong("maxSize"));
            default -> { }
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < args.length; i++) {
            FIGURES.clear();
            try (RecordingFile file = new RecordingFile(Path.of(args[i]))) {
                while (file.hasMoreEvents()) read(file.readEvent());
            }
            for (var figure : FIGURES.entrySet()) System.out.println(i + "|" + figure.getKey() + "|" + figure.getValue());
        }
    }
}
