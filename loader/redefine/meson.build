loader_sources += files(
  'annotation_pool.c',
  'equivalence.c',
  'rules.c',
  'versions.c',
)
