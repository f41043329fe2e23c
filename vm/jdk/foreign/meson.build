vm_sources += files(
  'convention.c',
  'downcall.c',
  'trampolines.c',
  'upcall.c',
)
