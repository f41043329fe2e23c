vm_sources += files(
  'agents.c',
  'classes.c',
  'environment.c',
  'events.c',
  'presence.c',
  'raw_monitors.c',
  'system.c',
  'threads.c',
)
