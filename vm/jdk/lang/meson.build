vm_sources += files(
  'floats.c',
  'object.c',
  'reference.c',
  'runtime.c',
  'string.c',
  'system.c',
  'thread.c',
  'version.c',
)
