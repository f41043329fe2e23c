# The command that is installed. Its twin for the build folder is made by the top meson.build.
configure_file(input: compare_template, output: 'weft-compare', install_dir: get_option('bindir'),
               install_mode: 'rwxr-xr-x',
               configuration: compare_settings + {'INSTALLED': 'True',
                                                  'HERE': get_option('prefix') / get_option('bindir'),
                                                  'BENCH': get_option('prefix') / bench_data})
