runtime_sources += files(
  'bytecode.c',
  'class.c',
  'code.c',
  'method_area.c',
  'pool.c',
  'symbol.c',
)
