vm_sources += files(
  'chunk.c',
  'constants.c',
  'encoding.c',
  'metadata.c',
  'program_events.c',
  'reader_natives.c',
  'recorder.c',
  'repository.c',
  'request.c',
  'settings.c',
  'types.c',
  'vm_events.c',
)
