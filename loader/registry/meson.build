loader_sources += files(
  'constraints.c',
  'linkage_errors.c',
  'loaders.c',
  'module_graph.c',
  'mortals.c',
  'name_table.c',
)
