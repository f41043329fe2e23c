#include "vm/recorder/types.h"

#include <stddef.h>

/* clang-format off */
#define FIELDS(...) (const JfrField[]){__VA_ARGS__, {NULL}}
#define NAMING(field) FIELDS({field, JFR_STRING, "Text"})

#define START {"startTime", JFR_LONG, "Start Time", UNIT_AT_TICKS}
#define DURATION {"duration", JFR_LONG, "Duration", UNIT_TICKS}
#define THREAD {"eventThread", JFR_THREAD, "Event Thread"}
#define STACK {"stackTrace", JFR_STACK, "Stack Trace"}
#define ADDRESS {"address", JFR_LONG, "Identity Hash", UNIT_ADDRESS}
#define GC_ID {"gcId", JFR_INT, "GC Identifier"}
#define SAMPLE FIELDS(START, {"sampledThread", JFR_THREAD, "Thread"}, STACK, {"state", JFR_THREAD_STATE, "Thread State"})

#define PROGRAM "Java Application"
#define VM "Java Virtual Machine"
#define RECORDER "Flight Recorder"

const JfrTypeInfo jfr_types[JFR_TYPE_END] = {
    [JFR_BOOLEAN] = {"boolean"},
    [JFR_BYTE] = {"byte"},
    [JFR_INT] = {"int"},
    [JFR_LONG] = {"long"},
    [JFR_FLOAT] = {"float"},
    [JFR_STRING] = {"java.lang.String"},
    [JFR_FRAME] = {"jdk.types.StackFrame", "Frame", FIELDS(
        {"method", JFR_METHOD, "Method"},
        {"lineNumber", JFR_INT, "Line"},
        {"bytecodeIndex", JFR_INT, "Bytecode Index"},
        {"type", JFR_FRAME_TYPE, "Frame Type"})},
    [JFR_SPACE] = {"jdk.types.VirtualSpace", "Address Range", FIELDS(
        {"start", JFR_LONG, "Start", UNIT_ADDRESS},
        {"committedEnd", JFR_LONG, "Committed End", UNIT_ADDRESS},
        {"committedSize", JFR_LONG, "Committed Size", UNIT_BYTES},
        {"reservedEnd", JFR_LONG, "Reserved End", UNIT_ADDRESS},
        {"reservedSize", JFR_LONG, "Reserved Size", UNIT_BYTES})},

    [JFR_SYMBOL] = {"jdk.types.Symbol", "Symbol", NAMING("string")},
    [JFR_THREAD] = {"java.lang.Thread", "Thread", FIELDS(
        {"osName", JFR_STRING, "OS Thread Name"},
        {"osThreadId", JFR_LONG, "OS Thread Id"},
        {"javaName", JFR_STRING, "Java Thread Name"},
        {"javaThreadId", JFR_LONG, "Java Thread Id"},
        {"group", JFR_THREAD_GROUP, "Thread Group"},
        {"virtual", JFR_BOOLEAN, "Virtual"})},
    [JFR_THREAD_GROUP] = {"jdk.types.ThreadGroup", "Thread Group", FIELDS(
        {"parent", JFR_THREAD_GROUP, "Parent"},
        {"name", JFR_STRING, "Name"})},
    [JFR_THREAD_STATE] = {"jdk.types.ThreadState", "Thread State", NAMING("name")},
    [JFR_CLASS] = {"java.lang.Class", "Class", FIELDS(
        {"classLoader", JFR_LOADER, "Class Loader"},
        {"name", JFR_SYMBOL, "Name"},
        {"package", JFR_PACKAGE, "Package"},
        {"modifiers", JFR_INT, "Modifiers"},
        {"hidden", JFR_BOOLEAN, "Hidden"})},
    [JFR_LOADER] = {"jdk.types.ClassLoader", "Class Loader", FIELDS(
        {"type", JFR_CLASS, "Type"},
        {"name", JFR_SYMBOL, "Name"})},
    [JFR_PACKAGE] = {"jdk.types.Package", "Package", FIELDS(
        {"name", JFR_SYMBOL, "Name"},
        {"module", JFR_MODULE, "Module"},
        {"exported", JFR_BOOLEAN, "Exported"})},
    [JFR_MODULE] = {"jdk.types.Module", "Module", FIELDS(
        {"name", JFR_SYMBOL, "Name"},
        {"version", JFR_SYMBOL, "Version"},
        {"location", JFR_SYMBOL, "Location"},
        {"classLoader", JFR_LOADER, "Class Loader"})},
    [JFR_METHOD] = {"jdk.types.Method", "Method", FIELDS(
        {"type", JFR_CLASS, "Type"},
        {"name", JFR_SYMBOL, "Name"},
        {"descriptor", JFR_SYMBOL, "Descriptor"},
        {"modifiers", JFR_INT, "Modifiers"},
        {"hidden", JFR_BOOLEAN, "Hidden"})},
    [JFR_FRAME_TYPE] = {"jdk.types.FrameType", "Frame Type", NAMING("description")},
    [JFR_STACK] = {"jdk.types.StackTrace", "Stack Trace", FIELDS(
        {"truncated", JFR_BOOLEAN, "Truncated"},
        {"frames", JFR_FRAME, "Frames", .is_array = true})},
    [JFR_GC_NAME] = {"jdk.types.GCName", "GC Name", NAMING("name")},
    [JFR_GC_CAUSE] = {"jdk.types.GCCause", "GC Cause", NAMING("cause")},
    [JFR_GC_WHEN] = {"jdk.types.GCWhen", "GC When", NAMING("when")},

    [JFR_EXECUTION_SAMPLE] = {"jdk.ExecutionSample", "Method Profiling Sample", SAMPLE, VM "/Profiling"},
    [JFR_NATIVE_SAMPLE] = {"jdk.NativeMethodSample", "Native Method Sample", SAMPLE, VM "/Profiling"},
    [JFR_ALLOCATION_SAMPLE] = {"jdk.ObjectAllocationSample", "Object Allocation Sample", FIELDS(
        START, THREAD, STACK,
        {"objectClass", JFR_CLASS, "Object Class"},
        {"weight", JFR_LONG, "Sample Weight", UNIT_BYTES}), PROGRAM},
    [JFR_MONITOR_ENTER] = {"jdk.JavaMonitorEnter", "Java Monitor Blocked", FIELDS(
        START, DURATION, THREAD, STACK,
        {"monitorClass", JFR_CLASS, "Monitor Class"},
        {"previousOwner", JFR_THREAD, "Previous Owner"},
        ADDRESS), PROGRAM},
    [JFR_MONITOR_WAIT] = {"jdk.JavaMonitorWait", "Java Monitor Wait", FIELDS(
        START, DURATION, THREAD, STACK,
        {"monitorClass", JFR_CLASS, "Monitor Class"},
        {"notifier", JFR_THREAD, "Notifier"},
        {"timeout", JFR_LONG, "Timeout", UNIT_MILLIS},
        {"timedOut", JFR_BOOLEAN, "Timed Out"},
        ADDRESS), PROGRAM},
    [JFR_PARK] = {"jdk.ThreadPark", "Java Thread Park", FIELDS(
        START, DURATION, THREAD, STACK,
        {"parkedClass", JFR_CLASS, "Class Parked On"},
        {"timeout", JFR_LONG, "Timeout", UNIT_NANOS},
        {"until", JFR_LONG, "Until", UNIT_AT_EPOCH_MILLIS},
        ADDRESS), PROGRAM},
    [JFR_SLEEP] = {"jdk.ThreadSleep", "Java Thread Sleep", FIELDS(
        START, DURATION, THREAD, STACK,
        {"time", JFR_LONG, "Sleep Time", UNIT_NANOS}), PROGRAM},
    [JFR_THREAD_START] = {"jdk.ThreadStart", "Java Thread Start", FIELDS(
        START, THREAD, STACK,
        {"thread", JFR_THREAD, "New Thread"},
        {"parentThread", JFR_THREAD, "Parent Thread"}), PROGRAM},
    [JFR_THREAD_END] = {"jdk.ThreadEnd", "Java Thread End", FIELDS(
        START, THREAD,
        {"thread", JFR_THREAD, "Thread"}), PROGRAM},

    [JFR_COLLECTION] = {"jdk.GarbageCollection", "Garbage Collection", FIELDS(
        START, DURATION, THREAD, GC_ID,
        {"name", JFR_GC_NAME, "Name"},
        {"cause", JFR_GC_CAUSE, "Cause"},
        {"sumOfPauses", JFR_LONG, "Sum of Pauses", UNIT_TICKS},
        {"longestPause", JFR_LONG, "Longest Pause", UNIT_TICKS}), VM "/GC/Collector"},
    [JFR_YOUNG_COLLECTION] = {"jdk.YoungGarbageCollection", "Young Garbage Collection", FIELDS(
        START, DURATION, GC_ID,
        {"tenuringThreshold", JFR_INT, "Tenuring Threshold"}), VM "/GC/Collector"},
    [JFR_OLD_COLLECTION] = {"jdk.OldGarbageCollection", "Old Garbage Collection", FIELDS(
        START, DURATION, GC_ID), VM "/GC/Collector"},
    [JFR_PAUSE] = {"jdk.GCPhasePause", "GC Phase Pause", FIELDS(
        START, DURATION, THREAD, GC_ID,
        {"name", JFR_STRING, "Name"}), VM "/GC/Phases"},
    [JFR_HEAP_SUMMARY] = {"jdk.GCHeapSummary", "Heap Summary", FIELDS(
        START, GC_ID,
        {"when", JFR_GC_WHEN, "When"},
        {"heapSpace", JFR_SPACE, "Heap Space"},
        {"heapUsed", JFR_LONG, "Heap Used", UNIT_BYTES}), VM "/GC/Heap"},

    [JFR_CPU_LOAD] = {"jdk.CPULoad", "CPU Load", FIELDS(
        START,
        {"jvmUser", JFR_FLOAT, "JVM User", UNIT_SHARE},
        {"jvmSystem", JFR_FLOAT, "JVM System", UNIT_SHARE},
        {"machineTotal", JFR_FLOAT, "Machine Total", UNIT_SHARE}), "Operating System/Processor"},
    [JFR_THREAD_STATISTICS] = {"jdk.JavaThreadStatistics", "Java Thread Statistics", FIELDS(
        START,
        {"activeCount", JFR_LONG, "Active Threads"},
        {"daemonCount", JFR_LONG, "Daemon Threads"},
        {"accumulatedCount", JFR_LONG, "Accumulated Threads"},
        {"peakCount", JFR_LONG, "Peak Threads"}), PROGRAM "/Statistics"},
    [JFR_CLASS_STATISTICS] = {"jdk.ClassLoadingStatistics", "Class Loading Statistics", FIELDS(
        START,
        {"loadedClassCount", JFR_LONG, "Loaded Classes"},
        {"unloadedClassCount", JFR_LONG, "Unloaded Classes"}), PROGRAM "/Statistics"},
    [JFR_VM_INFORMATION] = {"jdk.JVMInformation", "JVM Information", FIELDS(
        START,
        {"jvmName", JFR_STRING, "JVM Name"},
        {"jvmVersion", JFR_STRING, "JVM Version"},
        {"jvmArguments", JFR_STRING, "JVM Arguments"},
        {"jvmFlags", JFR_STRING, "JVM Flags File"},
        {"javaArguments", JFR_STRING, "Program Arguments"},
        {"jvmStartTime", JFR_LONG, "JVM Start Time", UNIT_AT_EPOCH_MILLIS},
        {"pid", JFR_LONG, "Process Id"}), VM},
    [JFR_OS_INFORMATION] = {"jdk.OSInformation", "OS Information", FIELDS(
        START,
        {"osVersion", JFR_STRING, "OS Version"}), "Operating System"},
    [JFR_HEAP_CONFIGURATION] = {"jdk.GCHeapConfiguration", "GC Heap Configuration", FIELDS(
        START,
        {"minSize", JFR_LONG, "Minimum Heap Size", UNIT_BYTES},
        {"maxSize", JFR_LONG, "Maximum Heap Size", UNIT_BYTES},
        {"initialSize", JFR_LONG, "Initial Heap Size", UNIT_BYTES},
        {"usesCompressedOops", JFR_BOOLEAN, "Narrow References"},
        {"compressedOopsMode", JFR_STRING, "Reference Mode"},
        {"objectAlignment", JFR_LONG, "Object Alignment", UNIT_BYTES},
        {"heapAddressBits", JFR_BYTE, "Reference Bits"}), VM "/GC/Configuration"},

    [JFR_ACTIVE_RECORDING] = {"jdk.ActiveRecording", "Flight Recording", FIELDS(
        START, DURATION, THREAD,
        {"id", JFR_LONG, "Id"},
        {"name", JFR_STRING, "Name"},
        {"destination", JFR_STRING, "Destination"},
        {"disk", JFR_BOOLEAN, "To Disk"},
        {"maxAge", JFR_LONG, "Max Age", UNIT_MILLIS},
        {"maxSize", JFR_LONG, "Max Size", UNIT_BYTES},
        {"recordingStart", JFR_LONG, "Start Time", UNIT_AT_EPOCH_MILLIS},
        {"recordingDuration", JFR_LONG, "Recording Duration", UNIT_MILLIS}), RECORDER},
    [JFR_ACTIVE_SETTING] = {"jdk.ActiveSetting", "Recording Setting", FIELDS(
        START, DURATION, THREAD,
        {"id", JFR_LONG, "Event Id"},
        {"name", JFR_STRING, "Setting Name"},
        {"value", JFR_STRING, "Setting Value"}), RECORDER},
    [JFR_DATA_LOSS] = {"jdk.DataLoss", "Data Loss", FIELDS(
        START,
        {"amount", JFR_LONG, "Amount", UNIT_BYTES},
        {"total", JFR_LONG, "Total", UNIT_BYTES}), RECORDER},
};
/* clang-format on */
