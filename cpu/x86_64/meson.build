cpu_flags = ['-mpopcnt'] # Forwarding a reference counts bits.
cpu_engine_flags = ['-fcf-protection=none']
cpu_scratch_registers = ['r11', 'xmm14', 'xmm15'] # See cpu_registers.h.
cpu_runtime_sources = []
cpu_vm_sources = files('foreign.c', 'trampolines.c')
