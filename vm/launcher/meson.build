launcher_sources = files('home.c', 'jdk.c', 'main.c', 'support.c', 'tools.c')
launcher_libraries = [dependency('dl')]

# jemalloc cannot be opened later, so the executable brings it, and libjvm.so calls plain malloc. It is linked
# statically because the shared build loads libstdc++ at every start. Sanitizers bring their own malloc.
if get_option('b_sanitize') == 'none'
  launcher_sources += files('allocator.c')
  launcher_libraries += [cc.find_library('jemalloc_pic', static: true), cc.find_library('m'), dependency('threads')]
endif
