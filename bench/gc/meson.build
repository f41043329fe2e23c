executable('gc_bench', 'gc_bench.cpp', 'toy_workloads.c', gc_toy_source,
           include_directories: root,
           link_with: gc_library,
           dependencies: [google_benchmark, system_libraries])
