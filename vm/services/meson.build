vm_sources += files(
  'builtins.c', 'cds.c', 'clock.c', 'floats.c', 'jio.c', 'libraries.c', 'management.c', 'management_flags.c',
  'management_memory.c', 'object.c', 'old_verifier.c', 'perf.c', 'raw_monitors.c', 'reference.c', 'runtime.c',
  'scoped_memory_access.c', 'shutdown.c', 'signals.c', 'string.c', 'system.c', 'thread.c', 'thread_dump.c',
  'unimplemented.c', 'unsafe.c', 'unsafe_access.c', 'vm.c', 'vm_support.c')
