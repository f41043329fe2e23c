loader_tests = executable('loader_tests',
                          'class_file_test.c', 'class_path_test.c', 'image_test.c', 'layout_test.c',
                          'names_test.c', 'table_test.c',
                          c_args: '-DTEST_JDK="@0@"'.format(jdk),
                          include_directories: root,
                          link_with: [loader_library, runtime_library, gc_library],
                          dependencies: [criterion, system_libraries])
test('loader', loader_tests, suite: 'unit')
