vm_sources += files(
  'all_threads.c',
  'dump_snapshot.c',
  'flags.c',
  'histogram.c',
  'thread_dump.c',
  'thread_snapshot.c',
)
