loader_sources += files(
  'class_members.c',
  'class_memory.c',
  'field_layout.c',
  'hierarchy.c',
  'lookup.c',
)
