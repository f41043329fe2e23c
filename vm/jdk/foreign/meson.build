vm_sources += files(
  'convention.c',
  'downcall.c',
  'upcall.c',
)
