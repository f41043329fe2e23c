# Only `./dev fuzz` builds these, since they need clang. They run no Java, and instrumenting the engine's one
# huge function takes minutes.
plain_engine = static_library('plain_engine', '../../vm/run/dispatch/direct.c', engine_generated, build_by_default: false,
                              c_args: ['-O0', '-g0', '-fno-sanitize=all'], include_directories: root,
                              dependencies: system_libraries)

foreach target : ['parser', 'verifier', 'decoder']
  executable(target, target + '.c', 'subject.c', build_by_default: false,
             dependencies: [bare_vm.partial_dependency(compile_args: true, includes: true, sources: true),
                            system_libraries, c_heap],
             link_whole: [vm_library, plain_engine, loader_library, runtime_library, gc_library],
             link_args: ['-fsanitize=fuzzer', '-Wl,--wrap=throw_new'])
endforeach
