runtime_sources = cpu_runtime_sources
subdir('base')
subdir('classes')
subdir('frames')
subdir('objects')
subdir('options')
subdir('stacks')
subdir('threads')
runtime_flags = '-DWEFT_MULTIARCH="@0@-linux-gnu"'.format(host_machine.cpu_family())
runtime_library = static_library('runtime', runtime_sources, include_directories: root, dependencies: system_libraries,
                                 c_args: runtime_flags)

# For whatever links all of the library: see c_heap.h.
c_heap = declare_dependency(
  link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,--wrap=getdelim,--wrap=__getdelim,--wrap=getline')
