vm_sources += files(
  'cds.c',
  'jio.c',
  'libraries.c',
  'old_verifier.c',
  'perf.c',
  'scoped_memory_access.c',
  'signals.c',
  'unsafe.c',
  'vm.c',
  'vm_support.c',
  'zip_locks.c',
)
