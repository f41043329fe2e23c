vm_sources += files(
  'class_writer.c',
  'concat.c',
  'constant.c',
  'conversion.c',
  'lambda.c',
  'link.c',
  'linker.c',
  'member_name.c',
  'recipe.c',
  'record.c',
  'shared_methods.c',
  'signature.c',
)
