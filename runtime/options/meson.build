runtime_sources += files(
  'hotspot_flags.c',
  'log.c',
  'option_words.c',
  'options.c',
  'properties.c',
  'tool_options.c',
)
