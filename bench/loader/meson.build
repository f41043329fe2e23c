executable('loader_bench', 'loader_bench.cpp', 'subject.c', dependencies: [google_benchmark, bare_vm])
