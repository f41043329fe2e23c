vm_sources += files(
  'dump_snapshot.c',
  'flags.c',
  'histogram.c',
  'reachable.c',
  'thread_dump.c',
  'thread_list.c',
  'thread_snapshot.c',
)
