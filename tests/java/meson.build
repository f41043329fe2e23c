# The native halves of the programs in jni/ and unload/.
foreach name : ['calls', 'references']
  shared_module(name, 'jni' / name + '.c', dependencies: dependency('threads'), c_args: '-Wno-unused-parameter')
endforeach
shared_module('library', 'unload/library.c', c_args: '-Wno-unused-parameter')
