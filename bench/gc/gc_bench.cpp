/* Allocation, native transitions and marking, on toy objects. */
#include <benchmark/benchmark.h>

extern "C" {
#include "bench/gc/toy_workloads.h"
}

static void repeat(benchmark::State &state, bool (*work)(uint32_t))
{
    while (state.KeepRunning()) {
        if (!work(static_cast<uint32_t>(state.range(0))))
            state.SkipWithError("wrong result");
    }
}

static void mark(benchmark::State &state, bool scattered)
{
    auto nodes = static_cast<uint32_t>(state.range(0));
    workload_build_tree(nodes, scattered);
    while (state.KeepRunning())
        workload_collect();
    if (workload_count_tree() != nodes)
        state.SkipWithError("the tree lost nodes");
    state.SetItemsProcessed(state.iterations() * nodes);
}

int main(int count, char **arguments)
{
    using benchmark::RegisterBenchmark;
    benchmark::Initialize(&count, arguments);
    workload_start();
    RegisterBenchmark("AllocateNodes", repeat, workload_allocate_nodes)->Arg(1000)->UseRealTime();
    RegisterBenchmark("AllocateBytes", repeat, workload_allocate_bytes)
        ->Arg(4096)
        ->Arg(1 << 20)
        ->UseRealTime();
    RegisterBenchmark("CrossToNative", repeat, workload_cross_to_native)->Arg(1000)->UseRealTime();
    RegisterBenchmark("MarkInOrder", mark, false)->Arg(4'000'000)->UseRealTime();
    RegisterBenchmark("MarkScattered", mark, true)->Arg(4'000'000)->UseRealTime();
    benchmark::RunSpecifiedBenchmarks();
    return 0;
}
