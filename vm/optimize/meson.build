vm_sources += files(
  'optimizer.c',
  'verify.c',
)
subdir('build')
subdir('graph')
subdir('improve')
subdir('lower')
