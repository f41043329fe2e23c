google_benchmark = dependency('benchmark')

executable('measure', 'harness/measure.c')
shared_module('crossing', 'mechanisms/crossing.c', c_args: '-Wno-unused-parameter')

subdir('gc')
subdir('engine')
subdir('loader')
