vm_sources += files(
  'coverage.c',
  'decode_steps.c',
  'shadow_frame.c',
  'stats.c',
  'stats_report.c',
  'stepping.c',
  'trace.c',
)
