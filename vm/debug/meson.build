vm_sources += files(
  'arming.c',
  'departures.c',
  'exceptions.c',
  'follow.c',
  'frame.c',
  'frame_ends.c',
  'locals.c',
  'orders.c',
  'traps.c',
)
