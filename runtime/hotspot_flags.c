/* The names are those of -XX:+PrintFlagsFinal on JDK 17, 21 and 25. In each list, a space follows every word.
 */
#include "runtime/hotspot_flags.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/util.h"

/* Whole options that only tune, or that HotSpot itself ignores. */
static const char tuning_options[] =
    "-client -server -Xbatch -Xcomp -Xdebug -Xint -Xmixed -Xnoagent -Xshare:auto -Xshare:off -Xshare:on ";

static const char unsupported_options[] = "-verbose:jni -verbose:module -Xinternalversion -Xshare:dump ";

/* Flags that promise behaviour, each written with the one setting that Weft keeps. "Name=" has none. */
static const char fixed_flags[] =
    "+BytecodeVerificationRemote +CreateCoredumpOnCrash +DisplayVMOutput +JavaMonitorsInStackTrace "
    "+RegisterFinalizersAtInit +StackTraceInThrowable +UseSignalChaining +VMContinuations "
    "-AbortVMOnSafepointTimeout -AbortVMOnVMOperationTimeout -AllowParallelDefineClass "
    "-AllowRedefinitionToAddDeleteMethods -AllowUserSignalHandlers -AlwaysLockClassLoader -AlwaysRestoreFPU "
    "-BytecodeVerificationLocal -CriticalJNINatives -DTraceAllocProbes -DTraceMethodProbes "
    "-DTraceMonitorProbes -DumpPerfMapAtExit -DumpSharedSpaces -ErrorFileToStderr -ErrorFileToStdout "
    "-ExecutingUnitTests -ExtendedDTraceProbes -FlightRecorder -HeapDumpAfterFullGC -HeapDumpBeforeFullGC "
    "-IgnoreEmptyClassPaths -LogTouchedMethods -LogVMOutput -ManagementServer -PauseAtExit -PauseAtStartup "
    "-PerfDataSaveToFile -PreserveAllAnnotations -PrintClassHistogram "
    "-PrintConcurrentLocks -PrintExtendedThreadInfo -PrintFlagsInitial -PrintFlagsRanges "
    "-PrintMemoryMapAtExit -PrintMetaspaceStatisticsAtExit -PrintNMTStatistics -PrintSharedArchiveAndExit "
    "-PrintStringTableStatistics -PrintTouchedMethodsAtExit -PrintVMInfoAtExit "
    "-RelaxAccessControlCheck -ReplayCompiles -RestoreMXCSROnJNICalls -SafepointTimeout -ShowCarrierFrames "
    "-ShowHiddenFrames -ShowMessageBoxOnError -SuppressFatalErrorMessage -UseContainerCpuShares "
    "-UseOprofile -WhiteBoxAPI AbortVMOnException= AbortVMOnExceptionMessage= AllocateHeapAt= AOTMode= "
    "DiagnoseSyncOnValueBasedClasses=0 DumpLoadedClassList= FlightRecorderOptions= FullGCHeapDumpLimit= "
    "hashCode=5 LogClassLoadingCauseFor= LogFile= MallocLimit= MaxJNILocalCapacity= "
    "NativeMemoryTracking=off OnError= PauseAtStartupFile= PerfDataSaveFile= SelfDestructTimer=0 "
    "StartFlightRecording= ThreadPriorityPolicy=0 TraceJVMTI= ";

/* Written -XX:+Name or -XX:-Name. */
static const char tuning_switches[] =
    "AbortVMOnAOTCodeFailure AbortVMOnCompilationFailure AdjustStackSizeForTLS AggressiveHeap "
    "AggressiveUnboxing AlignVector AllowArchivingWithJavaAgent AllowVectorizeOnDemand "
    "AlwaysActAsServerClassMachine AlwaysAtomicAccesses AlwaysCompileLoopMethods AlwaysPreTouch "
    "AlwaysPreTouchStacks AlwaysRecordEvolDependencies AlwaysSafeConstructors AlwaysTenure "
    "AOTAdapterCaching AOTCacheParallelRelocation AOTClassLinking AOTCompileEagerly AOTInvokeDynamicLinking "
    "AOTPrintTrainingInfo AOTRecordTraining AOTReplayTraining AOTStubCaching AOTVerifyTrainingData "
    "AutoCreateSharedArchive BackgroundCompilation BlockLayoutByFrequency BlockLayoutRotateLoops "
    "BootstrapJVMCI C1OptimizeVirtualCallProfiling C1ProfileBranches C1ProfileCalls C1ProfileCheckcasts "
    "C1ProfileInlinedCalls C1ProfileVirtualCalls C1UpdateMethodData CaptureBailoutInformation "
    "CheckIntrinsics CICompilerCountPerCPU CIPrintCompileQueue CIPrintCompilerName CITime "
    "ClassUnloadingWithConcurrentMark ClipInlining CompactStrings CompilerDirectivesIgnoreCompileCommands "
    "CompilerDirectivesPrint DebugInlinedCalls DebugNonSafepoints DeferInitialCardMark "
    "DelayCompilerStubsGeneration DeoptimizeNMethodBarriersALot DeoptimizeOnAllocationException "
    "DisablePrimordialThreadGuardPages DisplayVMOutputToStdout DoEscapeAnalysis "
    "DoJVMTIVirtualThreadTransitions DontCompileHugeMethods DontYieldALot DoReserveCopyInSuperWord "
    "DumpPrivateMappingsInCore DumpReplayDataOnError DumpSharedMappingsInCore DuplicateBackedge "
    "DynamicallyResizeSystemDictionaries DynamicDumpSharedSpaces EagerJVMCI EagerXrunInit "
    "EliminateAllocations EliminateAutoBox EliminateLocks EliminateNestedLocks EnableContended EnableJVMCI "
    "EnableJVMCIProduct EnableThreadSMRStatistics EnableVectorAggressiveReboxing EnableVectorReboxing "
    "EnableVectorSupport EnableX86ECoreOpts EpsilonElasticTLAB EpsilonElasticTLABDecay "
    "ErrorLogSecondaryErrorDetails EstimateArgEscape ExpandSubTypeCheckAtParseTime "
    "ExplicitGCInvokesConcurrent ExtensiveErrorReports FilterSpuriousWakeups FoldStableValues "
    "ForceTimeHighResolution ForceUnreachable G1EagerReclaimHumongousObjects "
    "G1EagerReclaimHumongousObjectsWithStaleRefs G1PeriodicGCInvokesConcurrent G1UseAdaptiveConcRefinement "
    "G1UseAdaptiveIHOP G1UseConcRefinement G1UsePreventiveGC G1UseReferencePrecleaning "
    "G1VerifyHeapRegionCodeRoots G1VerifyRSetsDuringFullGC GCParallelVerificationEnabled HandshakeALot "
    "IdealizeClearArrayNode ImplicitNullChecks IncrementalInline IncrementalInlineForceCleanup "
    "IncrementalInlineMH IncrementalInlineVirtual InjectGCWorkerCreationFailure Inline InlineArrayCopy "
    "InlineClassNatives InlineMathNatives InlineNatives InlineNIOCheckIndex InlineObjectCopy "
    "InlineObjectHash InlineReflectionGetCallerClass InlineSecondarySupersTest InlineSynchronizedMethods "
    "InlineThreadNatives InlineUnsafeOps IntelJccErratumMitigation JVMCICountersExcludeCompiler "
    "JVMCIPrintProperties LibJVMCICompilerThreadHidden LoadExecStackDllInVMThread LogCompilation LogEvents "
    "LoopMultiversioning LoopUnswitching MergeStores MetaspaceGuardAllocations MetaspaceHandleDeallocations "
    "MethodFlushing NeverActAsServerClassMachine NeverTenure NUMAStats OmitStackTraceInFastThrow "
    "OptimizeExpensiveOps OptimizeFill OptimizePtrCompare OptimizeStringConcat OptimizeUnstableIf "
    "OptoBundling OptoRegScheduling OptoScheduling ParallelRefProcBalancingEnabled ParallelRefProcEnabled "
    "PartialPeelAtUnsignedTests PartialPeelLoop PerfAllowAtExitRegistration PerfBypassFileSystemCheck "
    "PostLoopMultiversioning PreferContainerQuotaForCPUCount PreferInterpreterNativeStubs "
    "PreserveFramePointer PrintAdapterHandlers PrintAssembly PrintBiasedLockingStatistics PrintBootstrap "
    "PrintCodeCache PrintCodeCacheOnCompilation PrintCodeHeapAnalytics PrintCompilation PrintCompilation2 "
    "PrintCompilerMemoryStatisticsAtExit PrintHeapAtSIGBREAK PrintInlining PrintInterpreter PrintIntrinsics "
    "PrintMethodData PrintMethodFlushingStatistics PrintMethodHandleStubs PrintNativeNMethods PrintNMethods "
    "PrintOptoAssembly PrintPreciseBiasedLockingStatistics PrintPreciseRTMLockingStatistics "
    "PrintSharedDictionary PrintSignatureHandlers PrintStubCode PrintTieredEvents PrintWarnings "
    "ProfileDynamicTypes ProfileExceptionHandlers ProfileInterpreter PSChunkLargeArrays "
    "RangeCheckElimination ReassociateInvariants RecordDynamicDumpInfo ReduceAllocationMerges "
    "ReduceBulkZeroing ReduceFieldZeroing ReduceInitialCardMarks ReduceNumberOfCompilerThreads "
    "ReplayIgnoreInitErrors ReplayReduce RequireSharedSpaces ResizePLAB ResizeTLAB RestrictContended "
    "RestrictReservedStack RewriteBytecodes RewriteFrequentPairs SafepointALot ScavengeBeforeFullGC "
    "SegmentedCodeCache SerializeVMOutput ShenandoahAllocFailureALot ShenandoahAllowOldMarkingPreemption "
    "ShenandoahAlwaysClearSoftRefs ShenandoahCardBarrier ShenandoahCASBarrier ShenandoahCloneBarrier "
    "ShenandoahDegeneratedGC ShenandoahElasticTLAB ShenandoahEvacReserveOverflow "
    "ShenandoahGenerationalAdaptiveTenuring ShenandoahGenerationalCensusAtEvac "
    "ShenandoahGenerationalCensusIgnoreOlderCohorts ShenandoahHumongousMoves "
    "ShenandoahImplicitGCInvokesConcurrent ShenandoahIUBarrier ShenandoahLoadRefBarrier "
    "ShenandoahLoopOptsAfterExpansion ShenandoahNMethodBarrier ShenandoahOOMDuringEvacALot ShenandoahPacing "
    "ShenandoahRegionSampling ShenandoahSATBBarrier ShenandoahSelfFixing ShenandoahStackWatermarkBarrier "
    "ShenandoahSuspendibleWorkers ShenandoahUncommit ShenandoahVerify ShowRegistersOnAssert "
    "ShrinkHeapInSteps SkipTier2IfPossible SpecialArraysEquals SpecialEncodeISOArray SpecialStringCompareTo "
    "SpecialStringEquals SpecialStringIndexOf SplitIfBlocks StressCCP StressCodeAging StressGCM StressIGVN "
    "StressIncrementalInlining StressLCM StressLdcRewrite StressMacroExpansion StressSecondarySupers "
    "StressUnstableIfTraps StringDeduplicationResizeALot SuperWordLoopUnrollAnalysis SuperWordReductions "
    "THPStackMitigation ThreadPriorityVerbose TieredCompilation TimeLinearScan TLABStats "
    "TraceCompilerThreads TraceDeoptimization TraceSpilling TraceTypeProfile TrapBasedNullChecks "
    "TrapBasedRangeChecks TrustFinalNonStaticFields UnlockDiagnosticVMOptions UnlockExperimentalVMOptions "
    "UseAdaptiveGenerationSizePolicyAtMajorCollection UseAdaptiveGenerationSizePolicyAtMinorCollection "
    "UseAdaptiveNUMAChunkSizing UseAdaptiveSizeDecayMajorGCCost UseAdaptiveSizePolicy "
    "UseAdaptiveSizePolicyFootprintGoal UseAdaptiveSizePolicyWithSystemGC UseAddressNop "
    "UseAdler32Intrinsics UseAES UseAESCTRIntrinsics UseAESIntrinsics UseAPX UseBASE64Intrinsics "
    "UseBiasedLocking UseBimorphicInlining UseBMI1Instructions UseBMI2Instructions UseChaCha20Intrinsics "
    "UseCharacterCompareIntrinsics UseCLMUL UseCMoveUnconditionally UseCodeAging UseCodeCacheFlushing "
    "UseCompactObjectHeaders UseCompiler UseCompressedClassPointers UseCompressedOops UseCondCardMark "
    "UseCopySignIntrinsic UseCountedLoopSafepoints UseCounterDecay UseCountLeadingZerosInstruction "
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
    "UseRTMForStackLocks UseRTMLocking UseRTMXendForLockBusy UseSecondarySupersCache "
    "UseSecondarySupersTable UseSerialGC UseSHA UseSHA1Intrinsics UseSHA256Intrinsics UseSHA3Intrinsics "
    "UseSHA512Intrinsics UseSharedSpaces UseShenandoahGC UseSHM UseSignumIntrinsic UseSquareToLenIntrinsic "
    "UseSSE42Intrinsics UseStoreImmI16 UseStoreStoreForCtor UseStringDeduplication UseSubwordForMaxVector "
    "UseSuperWord UseSwitchProfiling UseSystemMemoryBarrier UseThreadPriorities UseThreadsLockThrottleLock "
    "UseTLAB UseTransparentHugePages UseTypeProfile UseTypeSpeculation UseUnalignedAccesses "
    "UseUnalignedLoadStores UseVectorCmov UseVectorizedHashCodeIntrinsic UseVectorizedMismatchIntrinsic "
    "UseVectorMacroLogic UseVectorStubs UseVtableBasedCHA UseXMMForArrayCopy UseXMMForObjInit UseXmmI2D "
    "UseXmmI2F UseXmmLoadAndClearUpper UseXmmRegToRegMoveAll UseZGC VerifyAdapterCalls VerifyAfterGC "
    "VerifyBeforeExit VerifyBeforeGC VerifyBeforeIteration VerifyDependencies VerifyDuringGC "
    "VerifyDuringStartup VerifyMethodHandles VerifyObjectStartArray VerifyReceiverTypes "
    "VerifyRememberedSets VerifySecondarySupers VerifySharedSpaces VerifyStringTableAtExit "
    "ZBufferStoreBarriers ZCollectionIntervalOnly ZeroTLAB ZGenerational ZProactive "
    "ZStressFastMediumPageAllocation ZStressRelocateInPlace ZUncommit ZUseMediumPageSizeRange "
    "ZVerifyForwarding ZVerifyMarking ZVerifyObjects ZVerifyRemembered ZVerifyRoots ZVerifyViews ";

/* Written -XX:Name=number. */
static const char tuning_numbers[] =
    "AbortVMOnSafepointTimeoutDelay AbortVMOnVMOperationTimeoutDelay AdaptiveSizeDecrementScaleFactor "
    "AdaptiveSizeMajorGCDecayTimeScale AdaptiveSizePolicyCollectionCostMargin "
    "AdaptiveSizePolicyInitializingSteps AdaptiveSizePolicyOutputInterval AdaptiveSizePolicyWeight "
    "AdaptiveSizeThroughPutPolicy AdaptiveTimeWeight AliasLevel AllocateInstancePrefetchLines "
    "AllocatePrefetchDistance AllocatePrefetchInstr AllocatePrefetchLines AllocatePrefetchStepSize "
    "AllocatePrefetchStyle AOTCodeMaxSize ArchiveRelocationMode ArrayAllocatorMallocLimit "
    "ArrayCopyLoadStoreMaxElem ArrayOperationPartialInlineSize AsyncDeflationInterval AsyncLogBufferSize "
    "AutoVectorizationOverrideProfitability AvgMonitorsPerThreadEstimate AVX3Threshold "
    "BaseFootPrintEstimate BCEATraceLevel BiasedLockingBulkRebiasThreshold BiasedLockingBulkRevokeThreshold "
    "BiasedLockingDecayTime BiasedLockingStartupDelay BlockLayoutMinDiamondPercentage C1InlineStackLimit "
    "C1MaxInlineLevel C1MaxInlineSize C1MaxRecursiveInlineLevel C1MaxTrivialSize CICompilerCount "
    "CodeCacheExpansionSize CodeCacheMinBlockLength CodeCacheSegmentSize CodeEntryAlignment "
    "CompilerDirectivesLimit CompilerThreadPriority CompilerThreadStackSize CompileThreshold "
    "CompileThresholdScaling CompressedClassSpaceSize ConcGCThreads ConditionalMoveLimit "
    "ContendedPaddingWidth DominatorSearchLimit EliminateAllocationArraySizeLimit "
    "EliminateAllocationFieldsLimit EpsilonMaxTLABSize EpsilonMinHeapExpand EpsilonPrintHeapSteps "
    "EpsilonTLABDecayTime EpsilonTLABElasticity EpsilonUpdateCountersStep ErrorLogPrintCodeLimit "
    "ErrorLogTimeout EscapeAnalysisTimeout FreqInlineSize G1AdaptiveIHOPNumInitialSamples "
    "G1ConcMarkStepDurationMillis G1ConcRefinementGreenZone G1ConcRefinementRedZone "
    "G1ConcRefinementServiceIntervalMillis G1ConcRefinementThreads G1ConcRefinementThresholdStep "
    "G1ConcRefinementYellowZone G1ConcRSHotCardLimit G1ConcRSLogCacheSize G1ConfidencePercent "
    "G1EagerReclaimRemSetThreshold G1ExpandByPercentOfAvailable G1HeapRegionSize G1HeapWastePercent "
    "G1LastPLABAverageOccupancy G1MaxNewSizePercent G1MixedGCCountTarget G1MixedGCLiveThresholdPercent "
    "G1NewSizePercent G1NumCardsCostSampleThreshold G1NumCodeRootsCostSampleThreshold "
    "G1NumCollectionsKeepPinned G1OldCSetGroupSize G1OldCSetRegionThresholdPercent G1PeriodicGCInterval "
    "G1PeriodicGCSystemLoadThreshold G1RebuildRemSetChunkSize G1RefProcDrainInterval "
    "G1RemSetArrayOfCardsEntries G1RemSetCoarsenHowlBitmapToHowlFullPercent "
    "G1RemSetCoarsenHowlToFullPercent G1RemSetFreeMemoryKeepExcessRatio "
    "G1RemSetFreeMemoryRescheduleDelayMillis G1RemSetFreeMemoryStepDurationMillis G1RemSetHowlMaxNumBuckets "
    "G1RemSetHowlNumBuckets G1ReservePercent G1RestoreRetainedRegionChunksPerWorker "
    "G1RetainRegionLiveThresholdPercent G1RSetRegionEntries G1RSetSparseRegionEntries "
    "G1RSetUpdatingPauseTimePercent G1SATBBufferEnqueueingThresholdPercent G1SATBBufferSize "
    "G1SummarizeRSetStatsPeriod G1UpdateBufferSize GCCardSizeInBytes GCDrainStackTargetSize GCHeapFreeLimit "
    "GCLockerEdenExpansionPercent GCLockerRetryAllocationCount GCPauseIntervalMillis GCTimeLimit "
    "GCTimeRatio GuaranteedAsyncDeflationInterval GuaranteedSafepointInterval HandshakeTimeout "
    "HeapBaseMinAddress HeapFirstMaximumCompactionCount HeapMaximumCompactionInterval HeapSearchSteps "
    "HeapSizePerGCThread HotMethodDetectionLimit IncreaseFirstTierCompileThresholdAt InitArrayShortSize "
    "InitialCodeCacheSize InitialSurvivorRatio InitialTenuringThreshold InitiatingHeapOccupancyPercent "
    "InlineCacheBufferSize InlineFrequencyCount InlineFrequencyRatio InlineSmallCode InteriorEntryAlignment "
    "InterpreterProfilePercentage JavaPriority10_To_OSPriority JavaPriority1_To_OSPriority "
    "JavaPriority2_To_OSPriority JavaPriority3_To_OSPriority JavaPriority4_To_OSPriority "
    "JavaPriority5_To_OSPriority JavaPriority6_To_OSPriority JavaPriority7_To_OSPriority "
    "JavaPriority8_To_OSPriority JavaPriority9_To_OSPriority JVMCICompilerIdleDelay JVMCICounterSize "
    "JVMCIEventLogLevel JVMCIHostThreads JVMCINativeLibraryThreadFraction JVMCINMethodSizeLimit "
    "JVMCIThreads JVMCIThreadsPerNativeLibraryRuntime JVMCITraceLevel LargePageHeapSizeThreshold "
    "LargePageSizeInBytes LightweightFastLockingSpins LiveNodeCountInliningCutoff LockingMode "
    "LogEventsBufferEntries LoopMaxUnroll LoopOptsCount LoopPercentProfileLimit LoopStripMiningIter "
    "LoopStripMiningIterShortLoop LoopUnrollLimit LoopUnrollMin MallocMaxTestWords MarkStackSize "
    "MarkStackSizeMax MarkSweepAlwaysCompactCount MarkSweepDeadRatio MaxBCEAEstimateLevel "
    "MaxBCEAEstimateSize MaxGCMinorPauseMillis MaxGCPauseMillis MaxHeapFreeRatio MaxInlineLevel "
    "MaxInlineSize MaxJumpTableSize MaxJumpTableSparseness MaxLabelRootDepth MaxLoopPad "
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
    "ShenandoahInitFreeThreshold ShenandoahLearningSteps ShenandoahMarkLoopStride "
    "ShenandoahMarkScanPrefetch ShenandoahMaxRegionSize ShenandoahMaxSATBBufferFlushes "
    "ShenandoahMaxYoungPercentage ShenandoahMinFreeThreshold ShenandoahMinimumOldTimeMs "
    "ShenandoahMinOldGenGrowthPercent ShenandoahMinRegionSize ShenandoahMinYoungPercentage "
    "ShenandoahNoProgressThreshold ShenandoahOldCompactionReserve ShenandoahOldEvacRatioPercent "
    "ShenandoahOldEvacWaste ShenandoahOldGarbageThreshold ShenandoahPacingCycleSlack "
    "ShenandoahPacingIdleSlack ShenandoahPacingMaxDelay ShenandoahPacingSurcharge "
    "ShenandoahParallelRegionStride ShenandoahPromoEvacWaste ShenandoahRegionSamplingRate "
    "ShenandoahRegionSize ShenandoahSATBBufferSize ShenandoahTargetNumRegions ShenandoahUncommitDelay "
    "ShenandoahUnloadClassesFrequency ShenandoahVerifyLevel SoftMaxHeapSize SoftRefLRUPolicyMSPerMB "
    "SpecTrapLimitExtraEntries StackRedPages StackReservedPages StackShadowPages StackYellowPages "
    "StartAggressiveSweepingAt StressSeed StringDeduplicationAgeThreshold "
    "StringDeduplicationCleanupDeadMinimum StringDeduplicationCleanupDeadPercent "
    "StringDeduplicationGrowTableLoad StringDeduplicationHashSeed StringDeduplicationInitialTableSize "
    "StringDeduplicationShrinkTableLoad StringDeduplicationTargetTableLoad StringTableSize "
    "SuperWordAutomaticAlignment SuperWordStoreToLoadForwardingFailureDetection SurvivorPadding "
    "SurvivorRatio SweeperThreshold SymbolTableSize TargetPLABWastePct TargetSurvivorRatio "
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
    "AOTCache AOTCacheOutput AOTConfiguration ArchiveClassesAtExit CompilationMode CompileCommand "
    "CompileCommandFile CompileOnly CompilerDirectivesFile ControlIntrinsic DisableIntrinsic "
    "ExtraSharedClassListFile InlineDataFile JVMCILibDumpJNIConfig JVMCILibPath JVMCINativeLibraryErrorFile "
    "MetaspaceReclaimPolicy PrintAssemblyOptions ReplayDataFile SharedArchiveConfigFile SharedArchiveFile "
    "SharedClassListFile ShenandoahGCHeuristics ShenandoahGCMode VerifyGCType VerifySubSet ";

/* Decimal or hexadecimal, with an optional unit. */
static bool is_number(const char *text)
{
    char *end;
    (void)strtod(text, &end);
    return end != text && !isalpha((unsigned char)*text) && (!*end || (strchr("kKmMgGtT", *end) && !end[1]));
}

static bool is_fixed(const char *name)
{
    AUTO_FREE char *on = xasprintf("+%s", name);
    AUTO_FREE char *off = xasprintf("-%s", name);
    AUTO_FREE char *setting = xasprintf(" %s=", name);
    return hotspot_list_has(fixed_flags, on) || hotspot_list_has(fixed_flags, off) ||
           strstr(fixed_flags, setting);
}

/* `flag` is what follows "-XX:". */
static HotSpotFlag classify_flag(const char *flag)
{
    bool is_switch = *flag == '+' || *flag == '-';
    AUTO_FREE char *copy = xstrdup(flag + is_switch);
    char *value = copy;
    const char *name = strsep(&value, "=");
    if (hotspot_list_has(tuning_switches, name))
        return is_switch && !value ? HOTSPOT_HARMLESS : HOTSPOT_NEEDS_SIGN;
    if (hotspot_list_has(tuning_numbers, name))
        return !is_switch && value && is_number(value) ? HOTSPOT_HARMLESS : HOTSPOT_NEEDS_NUMBER;
    if (hotspot_list_has(tuning_texts, name))
        return !is_switch && value ? HOTSPOT_HARMLESS : HOTSPOT_NEEDS_TEXT;
    if (hotspot_list_has(fixed_flags, flag))
        return HOTSPOT_HARMLESS;
    return is_fixed(name) ? HOTSPOT_UNSUPPORTED : HOTSPOT_UNKNOWN;
}

HotSpotFlag hotspot_flag_classify(const char *option)
{
    const char *rest = text_after(option, "-XX:");
    if (rest)
        return classify_flag(rest);
    if ((rest = text_after(option, "-Xmn")) || (rest = text_after(option, "-Xmaxf")) ||
        (rest = text_after(option, "-Xminf")))
        return is_number(rest) ? HOTSPOT_HARMLESS : HOTSPOT_NEEDS_NUMBER;
    if (hotspot_list_has(tuning_options, option))
        return HOTSPOT_HARMLESS;
    return hotspot_list_has(unsupported_options, option) ? HOTSPOT_UNSUPPORTED : HOTSPOT_UNKNOWN;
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
