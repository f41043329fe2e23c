# The native halves of the programs.
foreach name : ['calls', 'checks', 'locals', 'references']
  shared_module(name, 'jni' / name + '.c', dependencies: dependency('threads'), c_args: '-Wno-unused-parameter')
endforeach
shared_module('library', 'unload/library.c', c_args: '-Wno-unused-parameter')
shared_module('jni-additions', 'release/jni-additions.c', c_args: '-Wno-unused-parameter')
shared_module('shapes', 'foreign/shapes.c', dependencies: dependency('threads'))
shared_module('queries', 'agent/queries.c', c_args: '-Wno-unused-parameter')
shared_module('agent-storage', 'virtual/agent-storage.c', c_args: '-Wno-unused-parameter')
shared_module('heap', 'agent/heap.c', c_args: '-Wno-unused-parameter')
shared_module('prefixes', 'agent/prefixes.c', c_args: '-Wno-unused-parameter')
