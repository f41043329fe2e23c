definitions = files('ops/control.def', 'ops/arithmetic.def', 'ops/memory.def', 'ops/objects.def', 'ops/calls.def')
superinstructions = get_option('superinstructions') ? files('superinstructions.txt') : []

engine_generated = custom_target(
  'instructions',
  output: ['op_list.h', 'op_info.inc', 'fold.inc', 'complete_list.inc', 'complete.inc', 'sequences.inc',
           'handler_list.inc', 'handlers.inc'],
  command: [python, '-B', files('generator/generate.py'), '@OUTDIR@',
            get_option('superinstructions') ? superinstructions : '-', definitions],
  depend_files: files('generator/bodies.py', 'generator/definitions.py'))

vm_sources += engine_generated
vm_sources += files(
  'assembler.c',
  'call.c',
  'complete.c',
  'decode_bytecode.c',
  'decode_stack.c',
  'decoder.c',
  'engine.c',
  'instruction.c',
  'link.c',
  'liveness.c',
  'op.c',
  'passes.c',
  'print.c',
  'sequence.c',
  'unload.c',
  'unwind.c',
)

# Each handler must keep its own indirect jump and stay whole: these stop GCC from sharing code between them.
engine_flags = cc.get_supported_arguments(
  '-fno-gcse', '-fno-crossjumping', '-fno-tree-tail-merge', '-fno-tree-pre', '-fno-code-hoisting',
  '-fno-tree-slp-vectorize', '-fno-tree-loop-vectorize', '-fno-tree-loop-distribute-patterns',
  '-fno-reorder-blocks-and-partition', '-fomit-frame-pointer', '-fcf-protection=none', '-fno-stack-protector', '-fno-var-tracking',
  # Analyses that gain nothing here, and whose time grows with the square of the number of handlers.
  '-fno-tree-pta', '-g1')

engine_library = static_library('engine', 'run.c', engine_generated, c_args: engine_flags,
                                include_directories: root, dependencies: system_libraries)
