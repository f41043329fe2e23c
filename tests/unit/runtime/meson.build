runtime_tests = executable('runtime_tests',
                           'elements_test.c', 'machine_test.c', 'method_area_test.c', 'options_test.c',
                           'symbol_test.c', 'util_test.c',
                           include_directories: root,
                           link_with: runtime_library,
                           dependencies: [criterion, system_libraries])
test('runtime', runtime_tests, suite: 'unit')
