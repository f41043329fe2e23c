loader_sources += files(
  'constraint_checks.c',
  'initialize.c',
  'link_class.c',
  'member_access.c',
  'resolve.c',
)
