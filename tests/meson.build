criterion = dependency('criterion')

foreach folder : ['unit/gc', 'unit/runtime', 'unit/loader', 'unit/engine']
  subdir(folder)
endforeach

subdir('debug')
subdir('fuzz')
subdir('java')
subdir('process')
subdir('tools')
