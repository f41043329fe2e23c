vm_sources += files(
  'agents.c',
  'class_file_hook.c',
  'environment.c',
  'events.c',
  'jvmti_classes.c',
  'jvmti_raw_monitors.c',
  'jvmti_redefine.c',
  'jvmti_system.c',
  'jvmti_threads.c',
  'tags.c',
)
