runtime_sources = files()
runtime_library = static_library('runtime', runtime_sources, include_directories: root, dependencies: system_libraries)
