google_benchmark = dependency('benchmark')

if fs.exists('gc/meson.build')
  subdir('gc')
endif
