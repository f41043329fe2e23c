vm_sources += files(
  'arrays.c', 'binding.c', 'buffers.c', 'c_call.c', 'calls.c', 'check.c', 'checked_table.c', 'classes.c',
  'exceptions.c', 'fields.c', 'location.c', 'native.c', 'objects.c', 'references.c', 'strings.c', 'table.c')
