vm_sources += files(
  'delay.c',
  'escape.c',
  'hoist.c',
  'refine.c',
  'sink.c',
)
