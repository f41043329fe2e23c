vm_sources += files('agents.c', 'classes.c', 'environment.c', 'events.c', 'raw_monitors.c', 'system.c')
