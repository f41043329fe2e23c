vm_sources += files(
  'emit.c',
  'layout.c',
  'loop_body.c',
  'lower.c',
  'products.c',
  'shares.c',
  'slots.c',
  'vectorize.c',
)
