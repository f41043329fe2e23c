gc_sources = files()
gc_library = static_library('gc', gc_sources, include_directories: root, dependencies: system_libraries)
