runtime_sources += files(
  'array_copy.c',
  'box.c',
  'exception.c',
  'intern.c',
  'jstring.c',
  'known.c',
  'mirror.c',
  'object.c',
  'out_of_memory.c',
  'release.c',
  'release_members.c',
  'trace_log.c',
)
