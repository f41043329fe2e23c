vm_sources += files(
  'binding.c',
  'c_call.c',
  'direct_buffer.c',
  'location.c',
  'native_call.c',
  'unimplemented.c',
)
