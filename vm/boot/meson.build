vm_sources += files('boot.c', 'invocation.c', 'java_home.c')
