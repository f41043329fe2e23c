runtime_sources += files(
  'life_cycle.c',
  'monitor.c',
  'parking.c',
  'thread_control.c',
  'thread_index.c',
  'thread_list.c',
  'thread_view.c',
  'turns.c',
  'virtual_monitor.c',
)
