vm_sources += files(
  'accounts.c',
  'pack_file.c',
  'record_file.c',
  'report.c',
  'shape.c',
)

# What weft-pack is made of, beyond the headers and definitions that libjvm.so depends on too.
pack_builder_sources = files(
  'builder/building.py', 'builder/command.py', 'builder/flow.py', 'builder/homes.py',
  'builder/records.py', 'builder/shapes.py', 'builder/toolchain.py',
  'builder/translate.py', 'builder/variables.py', '../code/generator/bodies.py', '../code/generator/definitions.py',
  '../run/in_pack/support.inc', '../run/in_pack/words.h',
)
