vm_sources += files(
  'attach.c', 'attach_operations.c', 'census.c', 'command.c', 'command_bean.c', 'commands.c', 'dump_file.c',
  'heap_dump.c', 'hprof.c', 'perf_file.c', 'presence.c', 'system_text.c')
