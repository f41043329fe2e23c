vm_sources += files(
  'choice.c',
  'shadow_frame.c',
  'stats.c',
  'stats_report.c',
  'stepping.c',
  'trace.c',
)
