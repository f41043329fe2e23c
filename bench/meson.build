google_benchmark = dependency('benchmark')

# Once installed, weft-compare finds these two folders by their places relative to itself.
bench_helpers = get_option('libdir') / 'weft/bench'
bench_data = get_option('datadir') / 'weft/bench'

executable('measure', 'compare/measure.c', install: true, install_dir: bench_helpers)
shared_module('crossing', 'mechanisms/crossing.c', c_args: '-Wno-unused-parameter', install: true,
              install_dir: bench_helpers)
configure_file(output: 'compiler.txt', command: ['echo', cc.get_id(), cc.version()], capture: true,
               install_dir: bench_helpers)
foreach folder : ['compare', 'mechanisms', 'others', 'small', 'startup', 'workloads']
  install_subdir(folder, install_dir: bench_data, exclude_directories: '__pycache__',
                 exclude_files: ['crossing.c', 'measure.c', 'meson.build', 'weft-compare.in'])
endforeach

compare_template = files('compare/weft-compare.in')
compare_settings = {
  # Only the system's own Python sees the matplotlib of the system's packages.
  'PYTHON': user_python,
  'VERSION': meson.project_version(),
  'HELPERS': get_option('prefix') / bench_helpers,
}
subdir('compare')

subdir('gc')
subdir('engine')
subdir('loader')
