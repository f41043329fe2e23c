runtime_sources += files(
  'c_heap.c',
  'elements.c',
  'embedder.c',
  'hash_index.c',
  'machine.c',
  'shell_commands.c',
  'stack_guard.c',
  'util.c',
)
