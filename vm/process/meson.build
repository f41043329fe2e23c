vm_sources += files(
  'clock.c',
  'crash.c',
  'host_signals.c',
  'perf_file.c',
  'system_text.c',
)
