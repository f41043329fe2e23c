executable('decoder_bench', 'decoder_bench.cpp', 'subject.c', dependencies: [google_benchmark, bare_vm])
