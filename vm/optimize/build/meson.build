vm_sources += files(
  'accepts.c',
  'build.c',
  'calls.c',
  'constants.c',
  'facts.c',
  'lessons.c',
  'merge.c',
  'outline.c',
  'ranges.c',
  'simplify.c',
  'states.c',
)
