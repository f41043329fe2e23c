vm_sources += files()
