vm_sources += files(
  'call.c',
  'complete.c',
  'engine.c',
  'engine_choice.c',
  'hints.c',
  'link_sites.c',
  'packed.c',
  'poll.c',
  'raw_access.c',
  'unwind.c',
)

# Each handler must keep its own indirect jump and stay whole: these stop GCC from sharing code between them.
engine_flags = cc.get_supported_arguments(
  '-fno-gcse', '-fno-crossjumping', '-fno-tree-tail-merge', '-fno-tree-pre', '-fno-code-hoisting',
  '-fno-tree-slp-vectorize', '-fno-tree-loop-vectorize', '-fno-tree-loop-distribute-patterns',
  '-fno-reorder-blocks-and-partition', '-fomit-frame-pointer', '-fcf-protection=none', '-fno-stack-protector', '-fno-var-tracking',
  # Analyses that gain nothing here, and whose time grows with the square of the number of handlers.
  '-fno-tree-pta', '-g1')

# A shared dispatch that straddles two cache lines costs its engine a sixth of its speed.
align_loop = cc.get_supported_arguments('-falign-loops=32')
own_flags = {
  'switch': align_loop,
  'call': [align_loop, cc.get_supported_arguments(
    host_machine.cpu_family() == 'aarch64' ? ['-ffixed-v30', '-ffixed-v31'] : ['-ffixed-xmm14', '-ffixed-xmm15'])],
  # GCC 12 cannot be told to make tail calls. It makes them only when it optimises, and no sanitizer is at work.
  'tail': ['-O2', '-fno-sanitize=all'],
}

engine_libraries = []
foreach name : get_option('engines')
  engine_libraries += static_library('engine_' + name, 'dispatch' / name + '.c', engine_generated,
                                     c_args: [engine_flags, own_flags.get(name, [])], include_directories: root,
                                     dependencies: system_libraries)
endforeach
if engine_libraries.length() == 0
  error('-Dengines must name at least one engine')
endif
