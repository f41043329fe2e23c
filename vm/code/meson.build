vm_sources += files(
  'assembler.c',
  'call_tables.c',
  'census.c',
  'copies.c',
  'instruction.c',
  'op.c',
  'passes.c',
  'patch.c',
  'print.c',
  'select.c',
  'sequence.c',
)

# control.def is first, for its `nop`. Otherwise the order means nothing.
definitions = files(
  'ops/control.def',
  'ops/arithmetic.def',
  'ops/fields.def',
  'ops/arrays.def',
  'ops/unsafe.def',
  'ops/allocation.def',
  'ops/types.def',
  'ops/guards.def',
  'ops/locks.def',
  'ops/threads.def',
  'ops/debug.def',
  'ops/strings.def',
  'ops/calls.def',
)
superinstruction_list = get_option('superinstructions') ? files('superinstructions.txt') : '-'
generator_modules = files('generator/bodies.py', 'generator/definitions.py', 'generator/superinstructions.py')
replicate = files('generator/replicate.py')

engine_generated = custom_target(
  'instructions',
  output: ['op_list.h', 'op_info.inc', 'op_families.inc', 'pure.inc', 'complete_list.inc', 'complete.inc', 'sequences.inc',
           'handler_list.h', 'handlers.inc'],
  command: [python, '-B', files('generator/generate.py'), '@OUTDIR@', superinstruction_list, definitions],
  depend_files: generator_modules)

vm_sources += engine_generated
