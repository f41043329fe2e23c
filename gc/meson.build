gc_sources = files('allocate.c', 'barrier.c', 'collector.c', 'compact.c', 'cycle.c', 'forward.c',
                   'gang.c', 'heap.c', 'large.c', 'mark.c', 'pacer.c', 'pages.c', 'pinned.c',
                   'references.c', 'region.c', 'roots.c', 'stress.c', 'support.c', 'unloading.c',
  'verify.c', 'work.c',
                   'world.c')
gc_library = static_library('gc', gc_sources, include_directories: root, dependencies: system_libraries)
