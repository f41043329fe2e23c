engine_library = static_library('engine', files(), include_directories: root)
