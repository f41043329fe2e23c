// The first-level decoder on every method of a class: short methods, long ones, and one huge initialiser. The
// rate is in bytes of bytecode.
#include <benchmark/benchmark.h>

extern "C" {
#include "bench/engine/subject.h"
}

namespace
{

const char *const class_names[] = {"java/util/Optional", "java/util/ArrayList",
                                   "java/util/concurrent/ConcurrentHashMap",
                                   "java/lang/Character$UnicodeScript"};

void decode(benchmark::State &state)
{
    const char *name = class_names[state.range(0)];
    Class *subject = subject_load(name);
    while (state.KeepRunning())
        if (!subject_decode(subject))
            state.SkipWithError("a method is not decoded");
    state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(subject_bytecode_bytes(subject)));
    state.SetLabel(name);
}

BENCHMARK(decode)->DenseRange(0, sizeof(class_names) / sizeof(*class_names) - 1);

} // namespace

BENCHMARK_MAIN();
