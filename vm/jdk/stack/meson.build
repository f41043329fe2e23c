vm_sources += files(
  'access_controller.c',
  'caller.c',
  'frame_locks.c',
  'live_frame.c',
  'null_message.c',
  'operand_sources.c',
  'stack_trace.c',
  'stack_walker.c',
)
