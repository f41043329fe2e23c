runtime_sources += files(
  'handle.c',
  'lock_stack.c',
  'monitor_queue.c',
  'thread.c',
)
