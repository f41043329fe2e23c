loader_sources = files()
loader_library = static_library('loader', loader_sources, include_directories: root, dependencies: system_libraries)
