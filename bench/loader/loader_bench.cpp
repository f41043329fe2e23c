// The parser and the verifier, on a small, a middling and two large classes. The parser's rate is in bytes of
// class file, and the verifier's in bytes of bytecode.
#include <benchmark/benchmark.h>

extern "C" {
#include "bench/loader/subject.h"
}

namespace
{

const char *const class_names[] = {"java/util/Optional", "java/util/ArrayList", "java/math/BigDecimal",
                                   "java/util/concurrent/ConcurrentHashMap"};

void measure(benchmark::State &state, bool (*step)(const Subject *), size_t (*size)(const Subject *))
{
    const char *name = class_names[state.range(0)];
    Subject *subject = subject_new(name);
    while (state.KeepRunning())
        if (!step(subject))
            state.SkipWithError("the class is refused");
    state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(size(subject)));
    state.SetLabel(name);
    subject_free(subject);
}

constexpr int last_class = sizeof(class_names) / sizeof(*class_names) - 1;

BENCHMARK_CAPTURE(measure, parse_trusted, subject_parse_trusted, subject_file_bytes)
    ->DenseRange(0, last_class);
BENCHMARK_CAPTURE(measure, parse_checked, subject_parse_checked, subject_file_bytes)
    ->DenseRange(0, last_class);
BENCHMARK_CAPTURE(measure, verify, subject_verify, subject_code_bytes)->DenseRange(0, last_class);

} // namespace

BENCHMARK_MAIN();
