vm_sources += files(
  'binding.c',
  'builtin.c',
  'c_call.c',
  'direct_buffer.c',
  'jobject.c',
  'location.c',
  'native_call.c',
  'native_frame.c',
  'prefixes.c',
  'socket_reads.c',
  'unimplemented.c',
)
