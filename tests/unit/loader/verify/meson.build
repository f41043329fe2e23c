bare_vm = declare_dependency(sources: files('bare_vm.c'), compile_args: '-DTEST_JDK="@0@"'.format(jdk),
                             include_directories: root, dependencies: [system_libraries, c_heap],
                             link_whole: [vm_library, engine_libraries, loader_library, runtime_library, gc_library])
test('verify', executable('verify_tests', 'verify_test.c', dependencies: [criterion, bare_vm]), suite: 'unit')
