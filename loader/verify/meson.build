loader_sources += files(
  'flow.c',
  'instructions.c',
  'members.c',
  'refusal.c',
  'stack_map.c',
  'types.c',
  'verify.c',
)
