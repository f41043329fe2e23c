vm_sources = []
subdir('boot')
subdir('continuation')
subdir('engine')
subdir('foreign')
subdir('intrinsics')
subdir('invoke')
subdir('jni')
subdir('opt')
subdir('reflect')
subdir('services')

vm_library = static_library('vm', vm_sources, include_directories: root, dependencies: system_libraries)
