vm_sources += files(
  'builtins.c', 'cds.c', 'clock.c', 'crash.c', 'dump_snapshot.c', 'flags.c', 'floats.c', 'frame_locks.c', 'host_signals.c',
  'jio.c', 'libraries.c', 'management.c',
  'management_agent.c', 'management_collections.c', 'management_flags.c', 'management_memory.c', 'management_threads.c', 'management_thresholds.c', 'object.c',
  'old_verifier.c', 'perf.c', 'raw_monitors.c', 'reachable.c', 'reference.c', 'runtime.c', 'scoped_memory_access.c',
  'shutdown.c', 'signals.c', 'string.c', 'system.c', 'thread.c', 'thread_dump.c', 'thread_list.c',
  'thread_snapshot.c', 'unimplemented.c', 'unsafe.c', 'unsafe_access.c', 'version.c', 'vm.c', 'vm_support.c')
