loader_sources += files(
  'flow.c',
  'instruction_rules.c',
  'member_rules.c',
  'refusal.c',
  'stack_map.c',
  'types.c',
  'verification.c',
)
