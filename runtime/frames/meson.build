runtime_sources += files(
  'backtrace.c',
  'freeze_plan.c',
  'frozen.c',
  'gc_host.c',
  'stack_walk.c',
)
