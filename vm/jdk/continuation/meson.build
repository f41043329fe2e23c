vm_sources += files(
  'continuation.c',
  'virtual_thread.c',
)
