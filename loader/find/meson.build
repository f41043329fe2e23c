loader_sources += files(
  'class_path.c',
  'image.c',
  'jar_extent.c',
)
