vm_sources += files(
  'all_threads.c',
  'dump_snapshot.c',
  'flags.c',
  'histogram.c',
  'native_memory.c',
  'sampler.c',
  'thread_dump.c',
  'thread_snapshot.c',
  'virtual_threads.c',
)
