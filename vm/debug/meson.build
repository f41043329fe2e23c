vm_sources += files(
  'arming.c',
  'departures.c',
  'exceptions.c',
  'follow.c',
  'frame.c',
  'frame_ends.c',
  'intrinsic_reach.c',
  'jni_watch.c',
  'locals.c',
  'orders.c',
  'traps.c',
)
