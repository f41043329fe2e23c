launcher_sources = files('files.c', 'home.c', 'image.c', 'image_tools.c',
                         'jdk.c', 'main.c', 'launcher_util.c', 'jdk_commands.c')
launcher_libraries = [dependency('dl')]

# jemalloc cannot be opened later, so the executable brings it for libjvm.so: see runtime/base/c_heap.h. It is linked
# statically because the shared build loads libstdc++ at every start, and with the C library's names changed so that
# it replaces none of them. Sanitizers bring their own malloc, and read their options from the executable.
if get_option('b_sanitize') == 'none'
  renamings = []
  foreach name : ['malloc', 'calloc', 'realloc', 'free', 'aligned_alloc', 'posix_memalign', 'memalign', 'valloc',
                  'malloc_usable_size']
    renamings += '--redefine-sym=@0@=weft_@0@'.format(name)
  endforeach
  jemalloc_path = run_command(cc.cmd_array(), '-print-file-name=libjemalloc_pic.a', check: true).stdout().strip()
  jemalloc = custom_target('jemalloc', input: jemalloc_path, output: 'libweft_jemalloc.a',
                           command: [find_program('objcopy'), renamings, '@INPUT@', '@OUTPUT@'])
  launcher_sources += files('allocator.c')
  launcher_libraries += [declare_dependency(link_with: jemalloc, link_args: '-Wl,--export-dynamic-symbol=weft_*'),
                         cc.find_library('m'), dependency('threads')]
else
  launcher_libraries += declare_dependency(link_args: '-Wl,--export-dynamic')
endif
