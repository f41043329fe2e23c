vm_sources += files(
  'collector_beans.c',
  'command_bean.c',
  'diagnostic_bean.c',
  'internal_threads.c',
  'management.c',
  'memory_beans.c',
  'pool_thresholds.c',
  'thread_bean.c',
)
