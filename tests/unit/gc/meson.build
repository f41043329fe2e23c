gc_toy_source = files('toy.c')
gc_tests = executable('gc_tests', 'heap_test.c', 'page_map_test.c', 'race_test.c', 'shadow_test.c', gc_toy_source,
                      include_directories: root,
                      link_with: gc_library,
                      dependencies: [criterion, system_libraries])
test('gc', gc_tests, suite: 'unit', timeout: 900)

# sanitize/run compiles this runner itself. It is declared so that the linter has its flags.
static_library('gc_test_runner', 'sanitize/main.c', build_by_default: false)
