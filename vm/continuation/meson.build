vm_sources += files(
  'continuation.c',
  'natives.c',
)
