vm_sources += files(
  'check.c',
  'checked_table.c',
  'function_table.c',
  'jni_arrays.c',
  'jni_calls.c',
  'jni_classes.c',
  'jni_exceptions.c',
  'jni_fields.c',
  'jni_objects.c',
  'jni_references.c',
  'jni_strings.c',
)
