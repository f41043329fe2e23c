vm_sources += files(
  'flow.c',
  'graph.c',
  'keys.c',
  'plan.c',
)
