definitions = files('ops/control.def', 'ops/arithmetic.def', 'ops/memory.def', 'ops/objects.def', 'ops/calls.def')
superinstructions = get_option('superinstructions') ? files('superinstructions.txt') : []

engine_generated = custom_target(
  'instructions',
  output: ['op_list.h', 'op_info.inc', 'op_families.inc', 'fold.inc', 'complete_list.inc', 'complete.inc', 'sequences.inc',
           'handler_list.h', 'handlers.inc'],
  command: [python, '-B', files('generator/generate.py'), '@OUTDIR@',
            get_option('superinstructions') ? superinstructions : '-', definitions],
  depend_files: files('generator/bodies.py', 'generator/definitions.py'))

vm_sources += engine_generated
vm_sources += files(
  'assembler.c',
  'call.c',
  'complete.c',
  'decode_bytecode.c',
  'decode_handlers.c',
  'decode_stack.c',
  'decode_subroutines.c',
  'decode_window.c',
  'decoder.c',
  'engine.c',
  'engine_choice.c',
  'frame_layout.c',
  'held_locals.c',
  'instruction.c',
  'link.c',
  'live_sets.c',
  'liveness.c',
  'op.c',
  'passes.c',
  'poll.c',
  'print.c',
  'raw_access.c',
  'sequence.c',
  'set_flow.c',
  'unload.c',
  'unwind.c',
)

subdir('observe')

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
