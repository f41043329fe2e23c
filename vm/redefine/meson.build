vm_sources += files(
  'class_locks.c',
  'redefine.c',
)
