loader_sources += files(
  'array_classes.c',
  'boot_classes.c',
  'by_name.c',
  'class_access.c',
  'cycles.c',
  'define.c',
  'inventory.c',
  'stock.c',
)
