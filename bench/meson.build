google_benchmark = dependency('benchmark')

executable('measure', 'harness/measure.c')
shared_module('crossing', 'mechanisms/crossing.c', c_args: '-Wno-unused-parameter')

if fs.exists('gc/meson.build')
  subdir('gc')
endif
subdir('engine')
subdir('loader')
