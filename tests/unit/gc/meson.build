gc_toy_source = files('toy.c')
gc_test_sources = files('heap_test.c', 'page_map_test.c', 'race_test.c', 'shadow_test.c') + gc_toy_source
gc_tests = executable('gc_tests', gc_test_sources,
                      include_directories: root,
                      link_with: gc_library,
                      dependencies: [criterion, system_libraries])
test('gc', gc_tests, suite: 'unit', timeout: 900)
if get_option('wide')
  # Without the two tests that wait for idle memory, in which the width plays no part.
  test('gc-wide', executable('gc_wide_tests', gc_test_sources, c_args: wide_flags, include_directories: root,
                             link_with: wide_gc_library, dependencies: [criterion, system_libraries]),
       args: ['--filter', '*/!(*idle*)'], suite: 'unit', timeout: 900)
endif

# sanitize/run compiles this runner itself. It is declared so that the linter has its flags.
static_library('gc_test_runner', 'sanitize/main.c', build_by_default: false)
