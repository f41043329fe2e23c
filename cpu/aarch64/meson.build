cpu_flags = ['-fplt'] # Else each call of another file's function is indirect: this CPU's linker does not undo that.
# An atomic that is a call would destroy the scratch registers.
cpu_engine_flags = ['-mno-outline-atomics', '-mbranch-protection=none']
cpu_scratch_registers = ['x15', 'v30', 'v31'] # See cpu_registers.h.
cpu_runtime_sources = files('order.c')
cpu_vm_sources = files('foreign.c')
