loader_sources += files(
  'unload.c',
)
