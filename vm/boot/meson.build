vm_sources += files(
  'boot.c',
  'image_options.c',
  'invocation.c',
  'java_home.c',
)
