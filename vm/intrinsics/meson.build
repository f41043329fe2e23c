vm_sources += files('instructions.c', 'intrinsic.c')
