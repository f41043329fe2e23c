loader_sources = []
subdir('construct')
subdir('find')
subdir('link')
subdir('load')
subdir('parse')
subdir('redefine')
subdir('registry')
subdir('unload')
subdir('verify')
loader_flags = '-DLIBZIP_SONAME="@0@"'.format(libzip_soname)
loader_library = static_library('loader', loader_sources, include_directories: root, dependencies: system_libraries,
                                c_args: loader_flags)
