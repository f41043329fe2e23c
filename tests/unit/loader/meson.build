loader_tests = executable('loader_tests',
                          'find/class_path_test.c', 'find/image_test.c', 'parse/class_file_test.c', 'parse/names_test.c',
                          'registry/name_table_test.c', 'construct/field_layout_test.c',
                          c_args: '-DTEST_JDK="@0@"'.format(jdk),
                          include_directories: root,
                          link_with: [loader_library, runtime_library, gc_library],
                          dependencies: [criterion, system_libraries])
test('loader', loader_tests, suite: 'unit')
subdir('verify')
