gc_toy_source = files('toy.c')
gc_tests = executable('gc_tests', 'heap_test.c', 'race_test.c', 'shadow_test.c', gc_toy_source,
                      include_directories: root,
                      link_with: gc_library,
                      dependencies: [criterion, system_libraries])
test('gc', gc_tests, suite: 'unit', timeout: 900)
