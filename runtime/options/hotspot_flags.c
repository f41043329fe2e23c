/* The names are those of -XX:+PrintFlagsFinal on JDK 17, 21 and 25, and the obsolete ones that those still
 * take. In each list, a space follows every word. */
#include "runtime/options/hotspot_flags.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/base/util.h"

/* Whole options that only tune, or that HotSpot itself ignores. */
static const char tuning_options[] =
    "-client -server -Xbatch -Xcomp -Xdebug -Xint -Xmixed -Xnoagent -Xshare:auto -Xshare:off -Xshare:on ";

static const char ignored_options[] = "-verbose:jni -verbose:module -Xprof ";

static const char archive_options[] =
    "-Xshare:dump -XX:+DumpSharedSpaces -XX:+PrintSharedArchiveAndExit -XX:AOTMode=create ";

/* In these two lists each flag is written with the one setting that Weft keeps. "Name=" has only the empty
 * one. */

/* With any other setting, a program may count on what Weft does not do. */
static const char refused_flags[] =
    "-AllowParallelDefineClass -AlwaysLockClassLoader -AlwaysRestoreFPU -IgnoreEmptyClassPaths "
    "-PreserveAllAnnotations -RelaxAccessControlCheck -RestoreMXCSROnJNICalls SelfDestructTimer=0 ";

/* With any other setting, someone expects a report, a file or a check that will not come. */
static const char ignored_flags[] =
    "+DisplayVMOutput +JavaMonitorsInStackTrace +StackTraceInThrowable +UseSignalChaining +VMContinuations "
    "-AbortVMOnAOTCodeFailure -AbortVMOnCompilationFailure -AbortVMOnSafepointTimeout "
    "-AbortVMOnVMOperationTimeout -AllowRedefinitionToAddDeleteMethods -AOTPrintTrainingInfo "
    "-AOTVerifyTrainingData -CIPrintCompileQueue -CIPrintCompilerName -CITime -CompilerDirectivesPrint "
    "-DTraceAllocProbes -DTraceMethodProbes -DTraceMonitorProbes -DumpPerfMapAtExit -DumpSharedSpaces "
    "-ErrorFileToStdout -ExecutingUnitTests -ExtendedDTraceProbes -ExtensiveErrorReports "
    "-G1VerifyHeapRegionCodeRoots -G1VerifyRSetsDuringFullGC -HeapDumpAfterFullGC -HeapDumpBeforeFullGC "
    "-JVMCIPrintProperties -LogCompilation -LogTouchedMethods -LogVMOutput -ManagementServer -NUMAStats "
    "-PauseAtExit -PauseAtStartup -PerfDataSaveToFile -PrintAdapterHandlers -PrintAssembly "
    "-PrintBiasedLockingStatistics -PrintCodeCache -PrintCodeCacheOnCompilation "
    "-PrintCodeHeapAnalytics -PrintCompilation -PrintCompilation2 -PrintCompilerMemoryStatisticsAtExit "
    "-PrintExtendedThreadInfo -PrintFlagsInitial -PrintFlagsRanges -PrintInlining "
    "-PrintInterpreter -PrintIntrinsics -PrintMemoryMapAtExit -PrintMetaspaceStatisticsAtExit "
    "-PrintMethodData -PrintMethodFlushingStatistics -PrintMethodHandleStubs -PrintNativeNMethods "
    "-PrintNMethods -PrintNMTStatistics -PrintOptoAssembly -PrintPreciseBiasedLockingStatistics "
    "-PrintPreciseRTMLockingStatistics -PrintSharedArchiveAndExit -PrintSharedDictionary "
    "-PrintSignatureHandlers -PrintStringTableStatistics -PrintStubCode -PrintTieredEvents "
    "-PrintTouchedMethodsAtExit -PrintVMInfoAtExit -ReplayCompiles -SafepointTimeout -ShenandoahVerify "
    "-ShowCarrierFrames -ShowHiddenFrames -ShowMessageBoxOnError -SuppressFatalErrorMessage "
    "-ThreadPriorityVerbose -TraceCompilerThreads -TraceDeoptimization -TraceSpilling -TraceTypeProfile "
    "-UseContainerCpuShares -UseOprofile -VerifyAdapterCalls -VerifyAfterGC -VerifyBeforeExit "
    "-VerifyBeforeGC -VerifyBeforeIteration -VerifyDependencies -VerifyDuringGC -VerifyDuringStartup "
    "-VerifyMethodHandles -VerifyReceiverTypes -VerifyRememberedSets -VerifySecondarySupers "
    "-VerifySharedSpaces -VerifyStringTableAtExit -WhiteBoxAPI -ZVerifyForwarding -ZVerifyMarking "
    "-ZVerifyObjects -ZVerifyRemembered -ZVerifyRoots -ZVerifyViews AbortVMOnException= "
    "AbortVMOnExceptionMessage= AdaptiveSizePolicyOutputInterval=0 AllocateHeapAt= AOTCacheOutput= "
    "ArchiveClassesAtExit= BCEATraceLevel=0 DiagnoseSyncOnValueBasedClasses=0 DumpLoadedClassList= "
    "FullGCHeapDumpLimit=0 G1SummarizeRSetStatsPeriod=0 hashCode=5 JVMCITraceLevel=0 "
    "LogClassLoadingCauseFor= LogFile= MallocLimit= NativeMemoryTracking=off PauseAtStartupFile= "
    "PerfDataSaveFile= ThreadPriorityPolicy=0 TraceJVMTI= ";

/* Written -XX:+Name or -XX:-Name. */
static const char tuning_switches[] =
    "AdjustStackSizeForTLS AggressiveHeap AggressiveUnboxing AlignVector AllowArchivingWithJavaAgent "
    "AllowUserSignalHandlers AllowVectorizeOnDemand AlwaysActAsServerClassMachine AlwaysAtomicAccesses "
    "AlwaysCompileLoopMethods AlwaysPreTouch AlwaysPreTouchStacks AlwaysRecordEvolDependencies "
    "AlwaysSafeConstructors AlwaysTenure AOTAdapterCaching AOTCacheParallelRelocation AOTClassLinking "
    "AOTCompileEagerly AOTInvokeDynamicLinking AOTRecordTraining AOTReplayTraining AOTStubCaching "
    "AssertOnSuspendWaitFailure AutoCreateSharedArchive BackgroundCompilation BlockLayoutByFrequency "
    "BlockLayoutRotateLoops BootstrapJVMCI BytecodeVerificationLocal BytecodeVerificationRemote "
    "C1OptimizeVirtualCallProfiling C1ProfileBranches C1ProfileCalls C1ProfileCheckcasts "
    "C1ProfileInlinedCalls C1ProfileVirtualCalls C1UpdateMethodData CaptureBailoutInformation "
    "CheckIntrinsics CICompilerCountPerCPU ClassUnloadingWithConcurrentMark ClipInlining CompactStrings "
    "CompilerDirectivesIgnoreCompileCommands CriticalJNINatives DebugInlinedCalls DebugNonSafepoints "
    "DeferInitialCardMark DelayCompilerStubsGeneration DeoptimizeNMethodBarriersALot "
    "DeoptimizeOnAllocationException DisablePrimordialThreadGuardPages DisplayVMOutputToStdout "
    "DoEscapeAnalysis DoJVMTIVirtualThreadTransitions DontCompileHugeMethods DontYieldALot "
    "DoReserveCopyInSuperWord DumpPrivateMappingsInCore DumpReplayDataOnError DumpSharedMappingsInCore "
    "DuplicateBackedge DynamicallyResizeSystemDictionaries DynamicDumpSharedSpaces EagerJVMCI EagerXrunInit "
    "EliminateAllocations EliminateAutoBox EliminateLocks EliminateNestedLocks EnableContended EnableJVMCI "
    "EnableJVMCIProduct EnableThreadSMRStatistics EnableVectorAggressiveReboxing EnableVectorReboxing "
    "EnableVectorSupport EnableWaitForParallelLoad EnableX86ECoreOpts EpsilonElasticTLAB "
    "EpsilonElasticTLABDecay ErrorFileToStderr ErrorLogSecondaryErrorDetails EstimateArgEscape "
    "ExpandSubTypeCheckAtParseTime ExplicitGCInvokesConcurrent FilterSpuriousWakeups FoldStableValues "
    "FlightRecorder ForceTimeHighResolution ForceUnreachable G1EagerReclaimHumongousObjects "
    "G1EagerReclaimHumongousObjectsWithStaleRefs G1PeriodicGCInvokesConcurrent G1UseAdaptiveConcRefinement "
    "G1UseAdaptiveIHOP G1UseConcRefinement G1UsePreventiveGC G1UseReferencePrecleaning "
    "GCParallelVerificationEnabled HandshakeALot IdealizeClearArrayNode ImplicitNullChecks IncrementalInline "
    "IncrementalInlineForceCleanup IncrementalInlineMH IncrementalInlineVirtual "
    "InjectGCWorkerCreationFailure Inline InlineArrayCopy InlineClassNatives InlineMathNatives InlineNatives "
    "InlineNIOCheckIndex InlineObjectCopy InlineObjectHash InlineReflectionGetCallerClass "
    "InlineSecondarySupersTest InlineSynchronizedMethods InlineThreadNatives InlineUnsafeOps "
    "IntelJccErratumMitigation JVMCICountersExcludeCompiler LibJVMCICompilerThreadHidden "
    "LoadExecStackDllInVMThread LogEvents LoopMultiversioning LoopUnswitching MergeStores "
    "MetaspaceGuardAllocations MetaspaceHandleDeallocations MethodFlushing NeverActAsServerClassMachine "
    "NeverTenure OmitStackTraceInFastThrow OptimizeExpensiveOps OptimizeFill OptimizePtrCompare "
    "OptimizeStringConcat OptimizeUnstableIf OptoBundling OptoRegScheduling OptoScheduling "
    "ParallelRefProcBalancingEnabled ParallelRefProcEnabled PartialPeelAtUnsignedTests PartialPeelLoop "
    "PerfAllowAtExitRegistration PerfBypassFileSystemCheck PostLoopMultiversioning "
    "PreferContainerQuotaForCPUCount PreferInterpreterNativeStubs PreserveFramePointer PrintBootstrap "
    "PrintHeapAtSIGBREAK PrintWarnings ProfileDynamicTypes ProfileExceptionHandlers ProfileInterpreter "
    "PSChunkLargeArrays RangeCheckElimination ReassociateInvariants RecordDynamicDumpInfo "
    "ReduceAllocationMerges ReduceBulkZeroing ReduceFieldZeroing ReduceInitialCardMarks "
    "ReduceNumberOfCompilerThreads RegisterFinalizersAtInit ReplayIgnoreInitErrors ReplayReduce "
    "RequireSharedSpaces ResizePLAB ResizeTLAB RestrictContended RestrictReservedStack RewriteBytecodes "
    "RewriteFrequentPairs SafepointALot ScavengeBeforeFullGC SegmentedCodeCache SerializeVMOutput "
    "ShenandoahAllocFailureALot ShenandoahAllowOldMarkingPreemption ShenandoahAlwaysClearSoftRefs "
    "ShenandoahCardBarrier ShenandoahCASBarrier ShenandoahCloneBarrier ShenandoahDegeneratedGC "
    "ShenandoahElasticTLAB ShenandoahEvacReserveOverflow ShenandoahGenerationalAdaptiveTenuring "
    "ShenandoahGenerationalCensusAtEvac ShenandoahGenerationalCensusIgnoreOlderCohorts "
    "ShenandoahHumongousMoves ShenandoahImplicitGCInvokesConcurrent ShenandoahIUBarrier "
    "ShenandoahLoadRefBarrier ShenandoahLoopOptsAfterExpansion ShenandoahNMethodBarrier "
    "ShenandoahOOMDuringEvacALot ShenandoahPacing ShenandoahRegionSampling ShenandoahSATBBarrier "
    "ShenandoahSelfFixing ShenandoahStackWatermarkBarrier ShenandoahSuspendibleWorkers ShenandoahUncommit "
    "ShowRegistersOnAssert ShrinkHeapInSteps SkipTier2IfPossible SpecialArraysEquals SpecialEncodeISOArray "
    "SpecialStringCompareTo SpecialStringEquals SpecialStringIndexOf SplitIfBlocks StressCCP StressCodeAging "
    "StressGCM StressIGVN StressIncrementalInlining StressLCM StressLdcRewrite StressMacroExpansion "
    "StressSecondarySupers StressUnstableIfTraps StringDeduplicationResizeALot SuperWordLoopUnrollAnalysis "
    "SuperWordReductions THPStackMitigation TieredCompilation TimeLinearScan TLABStats "
    "TraceSuspendWaitFailures TrapBasedNullChecks TrapBasedRangeChecks TrustFinalNonStaticFields "
    "UnlockDiagnosticVMOptions UnlockExperimentalVMOptions UseAdaptiveGenerationSizePolicyAtMajorCollection "
    "UseAdaptiveGenerationSizePolicyAtMinorCollection UseAdaptiveNUMAChunkSizing "
    "UseAdaptiveSizeDecayMajorGCCost UseAdaptiveSizePolicy UseAdaptiveSizePolicyFootprintGoal "
    "UseAdaptiveSizePolicyWithSystemGC UseAddressNop UseAdler32Intrinsics UseAES UseAESCTRIntrinsics "
    "UseAESIntrinsics UseAPX UseBASE64Intrinsics UseBiasedLocking UseBimorphicInlining UseBMI1Instructions "
    "UseBMI2Instructions UseChaCha20Intrinsics UseCharacterCompareIntrinsics UseCLMUL "
    "UseCMoveUnconditionally UseCodeAging UseCodeCacheFlushing UseCompactObjectHeaders UseCompiler "
    "UseCompressedClassPointers UseCompressedOops UseCondCardMark UseCopySignIntrinsic "
    "UseCountedLoopSafepoints UseCounterDecay UseCountLeadingZerosInstruction "
    "UseCountTrailingZerosInstruction UseCpuAllocPath UseCRC32CIntrinsics UseCRC32Intrinsics "
    "UseCriticalCompilerThreadPriority UseCriticalJavaThreadPriority UseDilithiumIntrinsics UseDivMod "
    "UseDynamicNumberOfCompilerThreads UseDynamicNumberOfGCThreads UseEmptySlotsInSupers UseEpsilonGC "
    "UseFastJNIAccessors UseFastStosb UseFastUnorderedTimeStamps UseFMA UseFPUForSpilling UseG1GC "
    "UseGCOverheadLimit UseGHASHIntrinsics UseGraalJIT UseHeavyMonitors UseHugeTLBFS UseIncDec "
    "UseInlineCaches UseInlineDepthForSpeculativeTypes UseInterpreter UseIntPolyIntrinsics UseJumpTables "
    "UseJVMCICompiler UseJVMCINativeLibrary UseKNLSetting UseKyberIntrinsics UseLargePages "
    "UseLargePagesIndividualAllocation UseLibmIntrinsic UseLinuxPosixThreadCPUClocks UseLoopCounter "
    "UseLoopInvariantCodeMotion UseLoopPredicate UseMadvPopulateWrite UseMathExactIntrinsics "
    "UseMaximumCompactionOnSystemGC UseMD5Intrinsics UseMontgomeryMultiplyIntrinsic "
    "UseMontgomerySquareIntrinsic UseMulAddIntrinsic UseMultiplyToLenIntrinsic UseNewCode UseNewCode2 "
    "UseNewCode3 UseNewLongLShift UseNotificationThread UseNUMA UseNUMAInterleaving UseObjectMonitorTable "
    "UseOnlyInlinedBimorphic UseOnStackReplacement UseOptoBiasInlining UseParallelGC UsePoly1305Intrinsics "
    "UsePopCountInstruction UseProfiledLoopPredicate UsePSAdaptiveSurvivorSizePolicy UseRTMDeopt "
    "UseRTMForStackLocks UseRTMLocking UseRTMXendForLockBusy UseSecondarySupersCache UseSecondarySupersTable "
    "UseSerialGC UseSHA UseSHA1Intrinsics UseSHA256Intrinsics UseSHA3Intrinsics UseSHA512Intrinsics "
    "UseSharedSpaces UseShenandoahGC UseSHM UseSignumIntrinsic UseSquareToLenIntrinsic UseSSE42Intrinsics "
    "UseStoreImmI16 UseStoreStoreForCtor UseStringDeduplication UseSubwordForMaxVector UseSuperWord "
    "UseSwitchProfiling UseSystemMemoryBarrier UseThreadPriorities UseThreadsLockThrottleLock UseTLAB "
    "UseTransparentHugePages UseTypeProfile UseTypeSpeculation UseUnalignedAccesses UseUnalignedLoadStores "
    "UseVectorCmov UseVectorizedHashCodeIntrinsic UseVectorizedMismatchIntrinsic UseVectorMacroLogic "
    "UseVectorStubs UseVtableBasedCHA UseXMMForArrayCopy UseXMMForObjInit UseXmmI2D UseXmmI2F "
    "UseXmmLoadAndClearUpper UseXmmRegToRegMoveAll UseZGC VerifyObjectStartArray ZBufferStoreBarriers "
    "ZCollectionIntervalOnly ZeroTLAB ZGenerational ZProactive ZStressFastMediumPageAllocation "
    "ZStressRelocateInPlace ZUncommit ZUseMediumPageSizeRange ";

/* Written -XX:Name=number. */
static const char tuning_numbers[] =
    "AbortVMOnSafepointTimeoutDelay AbortVMOnVMOperationTimeoutDelay AdaptiveSizeDecrementScaleFactor "
    "AdaptiveSizeMajorGCDecayTimeScale AdaptiveSizePolicyCollectionCostMargin "
    "AdaptiveSizePolicyInitializingSteps AdaptiveSizePolicyWeight AdaptiveSizeThroughPutPolicy "
    "AdaptiveTimeWeight AliasLevel AllocateInstancePrefetchLines AllocatePrefetchDistance "
    "AllocatePrefetchInstr AllocatePrefetchLines AllocatePrefetchStepSize AllocatePrefetchStyle "
    "AOTCodeMaxSize ArchiveRelocationMode ArrayAllocatorMallocLimit ArrayCopyLoadStoreMaxElem "
    "ArrayOperationPartialInlineSize AsyncDeflationInterval AsyncLogBufferSize "
    "AutoVectorizationOverrideProfitability AvgMonitorsPerThreadEstimate AVX3Threshold BaseFootPrintEstimate "
    "BiasedLockingBulkRebiasThreshold BiasedLockingBulkRevokeThreshold BiasedLockingDecayTime "
    "BiasedLockingStartupDelay BlockLayoutMinDiamondPercentage C1InlineStackLimit C1MaxInlineLevel "
    "C1MaxInlineSize C1MaxRecursiveInlineLevel C1MaxTrivialSize CICompilerCount CodeCacheExpansionSize "
    "CodeCacheMinBlockLength CodeCacheSegmentSize CodeEntryAlignment CompilerDirectivesLimit "
    "CompilerThreadPriority CompilerThreadStackSize CompileThreshold CompileThresholdScaling "
    "CompressedClassSpaceSize ConcGCThreads ConditionalMoveLimit ContendedPaddingWidth DominatorSearchLimit "
    "EliminateAllocationArraySizeLimit EliminateAllocationFieldsLimit EpsilonMaxTLABSize "
    "EpsilonMinHeapExpand EpsilonPrintHeapSteps EpsilonTLABDecayTime EpsilonTLABElasticity "
    "EpsilonUpdateCountersStep ErrorLogPrintCodeLimit ErrorLogTimeout EscapeAnalysisTimeout FreqInlineSize "
    "G1AdaptiveIHOPNumInitialSamples G1ConcMarkStepDurationMillis G1ConcRefinementGreenZone "
    "G1ConcRefinementRedZone G1ConcRefinementServiceIntervalMillis G1ConcRefinementThreads "
    "G1ConcRefinementThresholdStep G1ConcRefinementYellowZone G1ConcRSHotCardLimit G1ConcRSLogCacheSize "
    "G1ConfidencePercent G1EagerReclaimRemSetThreshold G1ExpandByPercentOfAvailable G1HeapRegionSize "
    "G1HeapWastePercent G1LastPLABAverageOccupancy G1MaxNewSizePercent G1MixedGCCountTarget "
    "G1MixedGCLiveThresholdPercent G1NewSizePercent G1NumCardsCostSampleThreshold "
    "G1NumCodeRootsCostSampleThreshold G1NumCollectionsKeepPinned G1OldCSetGroupSize "
    "G1OldCSetRegionThresholdPercent G1PeriodicGCInterval G1PeriodicGCSystemLoadThreshold "
    "G1RebuildRemSetChunkSize G1RefProcDrainInterval G1RemSetArrayOfCardsEntries "
    "G1RemSetCoarsenHowlBitmapToHowlFullPercent G1RemSetCoarsenHowlToFullPercent "
    "G1RemSetFreeMemoryKeepExcessRatio G1RemSetFreeMemoryRescheduleDelayMillis "
    "G1RemSetFreeMemoryStepDurationMillis G1RemSetHowlMaxNumBuckets G1RemSetHowlNumBuckets G1ReservePercent "
    "G1RestoreRetainedRegionChunksPerWorker G1RetainRegionLiveThresholdPercent G1RSetRegionEntries "
    "G1RSetSparseRegionEntries G1RSetUpdatingPauseTimePercent G1SATBBufferEnqueueingThresholdPercent "
    "G1SATBBufferSize G1UpdateBufferSize GCCardSizeInBytes GCDrainStackTargetSize GCHeapFreeLimit "
    "GCLockerEdenExpansionPercent GCLockerRetryAllocationCount GCPauseIntervalMillis GCTimeLimit GCTimeRatio "
    "GuaranteedAsyncDeflationInterval GuaranteedSafepointInterval HandshakeTimeout HeapBaseMinAddress "
    "HeapFirstMaximumCompactionCount HeapMaximumCompactionInterval HeapSearchSteps HeapSizePerGCThread "
    "HotMethodDetectionLimit IncreaseFirstTierCompileThresholdAt InitArrayShortSize InitialCodeCacheSize "
    "InitialSurvivorRatio InitialTenuringThreshold InitiatingHeapOccupancyPercent InlineCacheBufferSize "
    "InlineFrequencyCount InlineFrequencyRatio InlineSmallCode InteriorEntryAlignment "
    "InterpreterProfilePercentage JavaPriority10_To_OSPriority JavaPriority1_To_OSPriority "
    "JavaPriority2_To_OSPriority JavaPriority3_To_OSPriority JavaPriority4_To_OSPriority "
    "JavaPriority5_To_OSPriority JavaPriority6_To_OSPriority JavaPriority7_To_OSPriority "
    "JavaPriority8_To_OSPriority JavaPriority9_To_OSPriority JVMCICompilerIdleDelay JVMCICounterSize "
    "JVMCIEventLogLevel JVMCIHostThreads JVMCINativeLibraryThreadFraction JVMCINMethodSizeLimit JVMCIThreads "
    "JVMCIThreadsPerNativeLibraryRuntime LargePageHeapSizeThreshold LargePageSizeInBytes "
    "LightweightFastLockingSpins LiveNodeCountInliningCutoff LockingMode LogEventsBufferEntries "
    "LoopMaxUnroll LoopOptsCount LoopPercentProfileLimit LoopStripMiningIter LoopStripMiningIterShortLoop "
    "LoopUnrollLimit LoopUnrollMin MallocMaxTestWords MarkStackSize MarkStackSizeMax "
    "MarkSweepAlwaysCompactCount MarkSweepDeadRatio MaxBCEAEstimateLevel MaxBCEAEstimateSize "
    "MaxGCMinorPauseMillis MaxGCPauseMillis MaxHeapFreeRatio MaxInlineLevel MaxInlineSize "
    "MaxJNILocalCapacity MaxJumpTableSize MaxJumpTableSparseness MaxLabelRootDepth MaxLoopPad "
    "MaxMetaspaceExpansion MaxMetaspaceFreeRatio MaxNewSize MaxNodeLimit MaxRecursiveInlineLevel "
    "MaxTenuringThreshold MaxTrivialSize MaxVectorSize MetaspaceSize MinHeapDeltaBytes MinHeapFreeRatio "
    "MinInlineFrequencyRatio MinInliningThreshold MinJumpTableSize MinMetaspaceExpansion "
    "MinMetaspaceFreeRatio MinPassesBeforeFlush MinSurvivorRatio MinTLABSize MonitorDeflationMax "
    "MonitorUnlinkBatch MonitorUsedDeflationThreshold MultiArrayExpandLimit NewRatio NewSize "
    "NewSizeThreadIncrease NmethodSweepActivity NoAsyncDeflationProgressMax NodeLimitFudgeFactor "
    "NonNMethodCodeHeapSize NonProfiledCodeHeapSize NUMAChunkResizeWeight NUMAInterleaveGranularity "
    "NUMAPageScanRate NUMASpaceResizeRate NumberOfLoopInstrToAlign ObjectAlignmentInBytes "
    "ObjectCountCutOffPercent OldPLABSize OldSize OnStackReplacePercentage OptoLoopAlignment "
    "ParallelGCBufferWastePct ParallelGCThreads ParallelOldDeadWoodLimiterMean "
    "ParallelOldDeadWoodLimiterStdDev ParGCArrayScanChunk PartialPeelNewPhiDelta PausePadding "
    "PerBytecodeRecompilationCutoff PerBytecodeTrapLimit PerfDataMemorySize PerfDataSamplingInterval "
    "PerfMaxStringConstLength PerMethodRecompilationCutoff PerMethodSpecTrapLimit PerMethodTrapLimit "
    "PLABWeight PrefetchCopyIntervalInBytes PrefetchFieldsAhead PrefetchScanIntervalInBytes "
    "PretenureSizeThreshold PreTouchParallelChunkSize ProcessDistributionStride ProfiledCodeHeapSize "
    "ProfileMaturityPercentage PromotedPadding QueuedAllocationWarningCount RefDiscoveryPolicy "
    "ReferencesPerThread RepeatCompilation ReplaySuppressInitializers ReservedCodeCacheSize RTMAbortRatio "
    "RTMAbortThreshold RTMLockingCalculationDelay RTMLockingThreshold RTMRetryCount RTMSpinLoopCount "
    "RTMTotalCountIncrRate SafepointTimeoutDelay ScavengeRootsInCode ServiceThreadCleanupInterval "
    "SharedBaseAddress SharedSymbolTableBucketSize ShenandoahAdaptiveDecayFactor "
    "ShenandoahAdaptiveInitialConfidence ShenandoahAdaptiveInitialSpikeThreshold "
    "ShenandoahAdaptiveSampleFrequencyHz ShenandoahAdaptiveSampleSizeSeconds ShenandoahAgingCyclePeriod "
    "ShenandoahAllocationThreshold ShenandoahAllocSpikeFactor ShenandoahCoalesceChance "
    "ShenandoahControlIntervalAdjustPeriod ShenandoahControlIntervalMax ShenandoahControlIntervalMin "
    "ShenandoahCriticalFreeThreshold ShenandoahDoNotIgnoreGrowthAfterYoungCycles ShenandoahEvacReserve "
    "ShenandoahEvacWaste ShenandoahExpediteMixedThreshold ShenandoahExpeditePromotionsThreshold "
    "ShenandoahFullGCThreshold ShenandoahGarbageThreshold ShenandoahGenerationalHumongousReserve "
    "ShenandoahGenerationalMaxTenuringAge ShenandoahGenerationalMinTenuringAge "
    "ShenandoahGenerationalTenuringCohortPopulationThreshold "
    "ShenandoahGenerationalTenuringMortalityRateThreshold ShenandoahGuaranteedGCInterval "
    "ShenandoahGuaranteedOldGCInterval ShenandoahGuaranteedYoungGCInterval ShenandoahHumongousThreshold "
    "ShenandoahIgnoreGarbageThreshold ShenandoahIgnoreOldGrowthBelowPercentage ShenandoahImmediateThreshold "
    "ShenandoahInitFreeThreshold ShenandoahLearningSteps ShenandoahMarkLoopStride ShenandoahMarkScanPrefetch "
    "ShenandoahMaxRegionSize ShenandoahMaxSATBBufferFlushes ShenandoahMaxYoungPercentage "
    "ShenandoahMinFreeThreshold ShenandoahMinimumOldTimeMs ShenandoahMinOldGenGrowthPercent "
    "ShenandoahMinRegionSize ShenandoahMinYoungPercentage ShenandoahNoProgressThreshold "
    "ShenandoahOldCompactionReserve ShenandoahOldEvacRatioPercent ShenandoahOldEvacWaste "
    "ShenandoahOldGarbageThreshold ShenandoahPacingCycleSlack ShenandoahPacingIdleSlack "
    "ShenandoahPacingMaxDelay ShenandoahPacingSurcharge ShenandoahParallelRegionStride "
    "ShenandoahPromoEvacWaste ShenandoahRegionSamplingRate ShenandoahRegionSize ShenandoahSATBBufferSize "
    "ShenandoahTargetNumRegions ShenandoahUncommitDelay ShenandoahUnloadClassesFrequency "
    "ShenandoahVerifyLevel SoftMaxHeapSize SoftRefLRUPolicyMSPerMB SpecTrapLimitExtraEntries StackRedPages "
    "StackReservedPages StackShadowPages StackYellowPages StartAggressiveSweepingAt StressSeed "
    "StringDeduplicationAgeThreshold StringDeduplicationCleanupDeadMinimum "
    "StringDeduplicationCleanupDeadPercent StringDeduplicationGrowTableLoad StringDeduplicationHashSeed "
    "StringDeduplicationInitialTableSize StringDeduplicationShrinkTableLoad "
    "StringDeduplicationTargetTableLoad StringTableSize SuperWordAutomaticAlignment "
    "SuperWordStoreToLoadForwardingFailureDetection SurvivorPadding SurvivorRatio SuspendRetryCount "
    "SuspendRetryDelay SweeperThreshold SymbolTableSize TargetPLABWastePct TargetSurvivorRatio "
    "TenuredGenerationSizeIncrement TenuredGenerationSizeSupplement TenuredGenerationSizeSupplementDecay "
    "ThresholdTolerance Tier0BackedgeNotifyFreqLog Tier0Delay Tier0InvokeNotifyFreqLog "
    "Tier0ProfileDelayFactor Tier0ProfilingStartPercentage Tier23InlineeNotifyFreqLog "
    "Tier2BackedgeNotifyFreqLog Tier2BackEdgeThreshold Tier2CompileThreshold Tier2InvokeNotifyFreqLog "
    "Tier2ProfileDelayFactor Tier3BackedgeNotifyFreqLog Tier3BackEdgeThreshold Tier3CompileThreshold "
    "Tier3DelayOff Tier3DelayOn Tier3InvocationThreshold Tier3InvokeNotifyFreqLog Tier3LoadFeedback "
    "Tier3MinInvocationThreshold Tier4BackEdgeThreshold Tier4CompileThreshold Tier4InvocationThreshold "
    "Tier4LoadFeedback Tier4MinInvocationThreshold TieredCompileTaskTimeout TieredOldPercentage "
    "TieredRateUpdateMaxTime TieredRateUpdateMinTime TieredStopAtLevel TimerSlack TLABAllocationWeight "
    "TLABRefillWasteFraction TLABSize TLABWasteIncrement TLABWasteTargetPercent TrackedInitializationLimit "
    "TrimNativeHeapInterval TypeProfileArgsLimit TypeProfileLevel TypeProfileMajorReceiverPercent "
    "TypeProfileParmsLimit TypeProfileSubTypeCheckCommonThreshold TypeProfileWidth "
    "UnguardOnExecutionViolation UseAVX UseBootstrapCallInfo UserThreadWaitAttemptsAtExit UseSSE "
    "ValueMapInitialSize ValueMapMaxLoopSize ValueSearchLimit VerifyArchivedFields VerifyConstraintCasts "
    "VerifyGCLevel VerifyGCStartAt VMThreadPriority VMThreadStackSize WorkStealingHardSpins "
    "WorkStealingSleepMillis WorkStealingSpinToYieldRatio WorkStealingYieldsBeforeSleep X86ICacheSync "
    "YoungGenerationSizeIncrement YoungGenerationSizeSupplement YoungGenerationSizeSupplementDecay "
    "YoungPLABSize ZAllocationSpikeTolerance ZAsyncUnmappingLimit ZCollectionInterval "
    "ZCollectionIntervalMajor ZCollectionIntervalMinor ZFragmentationLimit ZIndexDistributorStrategy "
    "ZMarkStackSpaceLimit ZOldGCThreads ZStatisticsInterval ZTenuringThreshold ZUncommitDelay "
    "ZYoungCompactionLimit ZYoungGCThreads ";

/* Written -XX:Name=text. */
static const char tuning_texts[] =
    "AOTCache AOTConfiguration AOTMode CompilationMode CompileOnly "
    "CompilerDirectivesFile ControlIntrinsic DisableIntrinsic ExtraSharedClassListFile InlineDataFile "
    "JVMCILibDumpJNIConfig JVMCILibPath JVMCINativeLibraryErrorFile MetaspaceReclaimPolicy "
    "PrintAssemblyOptions ReplayDataFile SharedArchiveConfigFile SharedArchiveFile SharedClassListFile "
    "ShenandoahGCHeuristics ShenandoahGCMode VerifyGCType VerifySubSet ";

/* Decimal or hexadecimal, with an optional unit. */
static bool is_number(const char *text)
{
    char *end;
    (void)strtod(text, &end);
    return end != text && !isalpha((unsigned char)*text) && (!*end || (strchr("kKmMgGtT", *end) && !end[1]));
}

typedef enum {
    FORM_NONE,
    FORM_SWITCH,
    FORM_NUMBER,
    FORM_TEXT,
} Form;

/* For a list of flags with their settings. */
static Form form_in(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *end; (end = strchr(list, ' ')); list = end + 1) {
        bool is_switch = *list == '+' || *list == '-';
        if (strncmp(list + is_switch, name, length) == 0 &&
            list[is_switch + length] == (is_switch ? ' ' : '='))
            return is_switch                                  ? FORM_SWITCH
                   : isdigit((unsigned char)list[length + 1]) ? FORM_NUMBER
                                                              : FORM_TEXT;
    }
    return FORM_NONE;
}

static Form form_of(const char *name)
{
    return hotspot_list_has(tuning_switches, name)  ? FORM_SWITCH
           : hotspot_list_has(tuning_numbers, name) ? FORM_NUMBER
           : hotspot_list_has(tuning_texts, name)   ? FORM_TEXT
                                                    : form_in(ignored_flags, name) ?: form_in(refused_flags, name);
}

/* `flag` is what follows "-XX:". */
static HotSpotFlag classify_flag(const char *flag)
{
    bool is_switch = *flag == '+' || *flag == '-';
    AUTO_FREE char *copy = xstrdup(flag + is_switch);
    char *value = copy;
    const char *name = strsep(&value, "=");
    Form form = form_of(name);
    if (form == FORM_NONE)
        return HOTSPOT_UNKNOWN;
    if (form == FORM_SWITCH && (!is_switch || value))
        return HOTSPOT_NEEDS_SIGN;
    if (form == FORM_NUMBER && (is_switch || !value || !is_number(value)))
        return HOTSPOT_NEEDS_NUMBER;
    if (form == FORM_TEXT && (is_switch || !value))
        return HOTSPOT_NEEDS_TEXT;
    AUTO_FREE char *setting =
        form == FORM_NUMBER ? xasprintf("%s=%g", name, strtod(value, NULL)) : xstrdup(flag);
    if (form_in(ignored_flags, name) && !hotspot_list_has(ignored_flags, setting))
        return HOTSPOT_IGNORED;
    if (form_in(refused_flags, name) && !hotspot_list_has(refused_flags, setting))
        return HOTSPOT_UNSUPPORTED;
    return HOTSPOT_HARMLESS;
}

HotSpotFlag hotspot_flag_classify(const char *option)
{
    if (hotspot_list_has(archive_options, option))
        return HOTSPOT_ARCHIVE_JOB;
    if (hotspot_list_has(ignored_options, option))
        return HOTSPOT_IGNORED;
    const char *rest = text_after(option, "-XX:");
    if (rest)
        return classify_flag(rest);
    if ((rest = text_after(option, "-Xmn")) || (rest = text_after(option, "-Xmaxf")) ||
        (rest = text_after(option, "-Xminf")) || (rest = text_after(option, "-Xmaxjitcodesize")))
        return is_number(rest) ? HOTSPOT_HARMLESS : HOTSPOT_NEEDS_NUMBER;
    return hotspot_list_has(tuning_options, option) ? HOTSPOT_HARMLESS : HOTSPOT_UNKNOWN;
}

bool hotspot_list_has(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *end; (end = strchr(list, ' ')); list = end + 1) {
        if ((size_t)(end - list) == length && memcmp(list, word, length) == 0)
            return true;
    }
    return false;
}
