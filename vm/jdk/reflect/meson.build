vm_sources += files(
  'accessor.c',
  'array.c',
  'assertions.c',
  'class.c',
  'class_loader.c',
  'class_nesting.c',
  'constant_pool.c',
  'member.c',
  'module.c',
  'record_component.c',
  'reflection.c',
)
