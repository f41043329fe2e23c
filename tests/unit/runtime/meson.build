runtime_tests = executable('runtime_tests',
                           'base/elements_test.c', 'base/hash_index_test.c', 'base/machine_test.c',
                           'base/util_test.c', 'classes/method_area_test.c', 'classes/symbol_test.c',
                           'options/options_test.c', 'threads/turns_test.c',
                           include_directories: root,
                           link_with: [runtime_library, gc_library],
                           dependencies: [criterion, system_libraries])
test('runtime', runtime_tests, suite: 'unit')
