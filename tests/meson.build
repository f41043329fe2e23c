criterion = dependency('criterion')

foreach folder : ['unit/gc', 'unit/runtime', 'unit/loader', 'unit/verify', 'unit/engine']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach

subdir('java')
subdir('process')
