loader_sources += files(
  'annotations.c',
  'check_attributes.c',
  'check_class.c',
  'check_pool.c',
  'class_file.c',
  'inner_classes.c',
  'names.c',
  'pair_set.c',
)
