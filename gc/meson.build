gc_sources = files(
  'collect/barrier.c',
  'collect/brake.c',
  'collect/collector.c',
  'collect/compact.c',
  'collect/cycle.c',
  'collect/gang.c',
  'collect/mark.c',
  'collect/pacer.c',
  'collect/references.c',
  'collect/roots.c',
  'collect/slide.c',
  'collect/stress.c',
  'collect/verify.c',
  'collect/work.c',
  'collect/world.c',
  'entry/allocate.c',
  'entry/reachable.c',
  'entry/setup.c',
  'entry/unloading.c',
  'memory/forward.c',
  'memory/heap.c',
  'memory/large.c',
  'memory/page_map.c',
  'memory/pages.c',
  'memory/pinned.c',
  'memory/region.c',
  'memory/support.c',
  'vector.c',
)
gc_library = static_library('gc', gc_sources, include_directories: root, dependencies: system_libraries)

wide_flags = ['-DGC_WIDE_REFS=1', get_option('debug') ? ['-g1'] : []]
if get_option('wide')
  wide_gc_library = static_library('gc_wide', gc_sources, c_args: wide_flags, include_directories: root,
                                   dependencies: system_libraries)
endif
