#include "runtime/hotspot_flags.h"

#include <string.h>

#include "runtime/util.h"

static const char *const whole_options[] = {
    "-client", "-server",      "-Xbatch",     "-Xcomp",     "-Xint",
    "-Xmixed", "-Xshare:auto", "-Xshare:off", "-Xshare:on",
};

/* Written -XX:+Name or -XX:-Name. */
static const char *const switches[] = {
    "AlwaysPreTouch",
    "BackgroundCompilation",
    "DoEscapeAnalysis",
    "EliminateAllocations",
    "EliminateLocks",
    "ExplicitGCInvokesConcurrent",
    "G1UseAdaptiveIHOP",
    "Inline",
    "OmitStackTraceInFastThrow",
    "OptimizeStringConcat",
    "ParallelRefProcEnabled",
    "PerfDisableSharedMem",
    "ResizeTLAB",
    "ScavengeBeforeFullGC",
    "SegmentedCodeCache",
    "TieredCompilation",
    "UnlockDiagnosticVMOptions",
    "UnlockExperimentalVMOptions",
    "UseAdaptiveSizePolicy",
    "UseBiasedLocking",
    "UseCodeCacheFlushing",
    "UseCompiler",
    "UseCompressedClassPointers",
    "UseCompressedOops",
    "UseCondCardMark",
    "UseCountedLoopSafepoints",
    "UseDynamicNumberOfCompilerThreads",
    "UseDynamicNumberOfGCThreads",
    "UseG1GC",
    "UseGCOverheadLimit",
    "UseLargePages",
    "UseNUMA",
    "UseOnStackReplacement",
    "UseParallelGC",
    "UsePerfData",
    "UseSerialGC",
    "UseSharedSpaces",
    "UseShenandoahGC",
    "UseStringDeduplication",
    "UseSuperWord",
    "UseTLAB",
    "UseTransparentHugePages",
    "UseZGC",
};

/* Written -XX:Name=value. */
static const char *const settings[] = {
    "CICompilerCount",
    "CompileCommand",
    "CompileThreshold",
    "CompressedClassSpaceSize",
    "ConcGCThreads",
    "FreqInlineSize",
    "G1HeapRegionSize",
    "G1HeapWastePercent",
    "G1MaxNewSizePercent",
    "G1MixedGCCountTarget",
    "G1MixedGCLiveThresholdPercent",
    "G1NewSizePercent",
    "G1PeriodicGCInterval",
    "G1ReservePercent",
    "G1RSetUpdatingPauseTimePercent",
    "GCTimeRatio",
    "InitialCodeCacheSize",
    "InitialTenuringThreshold",
    "InitiatingHeapOccupancyPercent",
    "InlineSmallCode",
    "LoopUnrollLimit",
    "MaxGCPauseMillis",
    "MaxHeapFreeRatio",
    "MaxInlineLevel",
    "MaxInlineSize",
    "MaxNewSize",
    "MaxTenuringThreshold",
    "MetaspaceSize",
    "MinHeapFreeRatio",
    "NewRatio",
    "NewSize",
    "ParallelGCThreads",
    "ReservedCodeCacheSize",
    "SharedArchiveFile",
    "ShenandoahGCHeuristics",
    "SoftMaxHeapSize",
    "SoftRefLRUPolicyMSPerMB",
    "StringTableSize",
    "SurvivorRatio",
    "TargetSurvivorRatio",
    "TieredStopAtLevel",
    "TLABSize",
    "UseAVX",
    "UseSSE",
    "ZCollectionInterval",
};

/* Whether `text` is one of `names` followed by the character `end`. */
static bool is_listed(const char *text, char end, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *rest = text_after(text, names[i]);
        if (rest && *rest == end)
            return true;
    }
    return false;
}

bool hotspot_flag_only_tunes(const char *option)
{
    const char *flag = text_after(option, "-XX:");
    if (!flag)
        return text_after(option, "-Xmn") || is_listed(option, '\0', whole_options, COUNT_OF(whole_options));
    if (*flag == '+' || *flag == '-')
        return is_listed(flag + 1, '\0', switches, COUNT_OF(switches));
    return is_listed(flag, '=', settings, COUNT_OF(settings));
}
