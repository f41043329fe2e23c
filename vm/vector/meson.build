vm_sources += files(
  'accesses.c',
  'chains.c',
  'kernels.c',
  'vector_loop.c',
)
