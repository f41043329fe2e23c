vm_sources += files(
  'object.c',
  'reference.c',
  'runtime.c',
  'string.c',
  'system.c',
  'thread.c',
  'version.c',
)
