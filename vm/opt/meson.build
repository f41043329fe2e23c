vm_sources += files('tier.c')
