vm_sources += files(
  'assembler.c',
  'call_tables.c',
  'census.c',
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
superinstructions = get_option('superinstructions') ? files('superinstructions.txt') : []

engine_generated = custom_target(
  'instructions',
  output: ['op_list.h', 'op_info.inc', 'op_families.inc', 'fold.inc', 'complete_list.inc', 'complete.inc', 'sequences.inc',
           'handler_list.h', 'handlers.inc'],
  command: [python, '-B', files('generator/generate.py'), '@OUTDIR@',
            get_option('superinstructions') ? superinstructions : '-', definitions],
  depend_files: files('generator/bodies.py', 'generator/definitions.py'))

vm_sources += engine_generated
