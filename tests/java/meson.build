# The native halves of the programs in jni/.
foreach name : ['calls', 'references']
  shared_module(name, 'jni' / name + '.c', dependencies: dependency('threads'), c_args: '-Wno-unused-parameter')
endforeach
