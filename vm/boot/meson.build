vm_sources += files(
  'builtins.c',
  'image_options.c',
  'invocation.c',
  'java_home.c',
  'replaced_entry_points.c',
  'shutdown.c',
  'startup.c',
  'wide.c',
)
