runtime_sources += files(
  'compile_commands.c',
  'heap_size.c',
  'hotspot_flags.c',
  'log.c',
  'log_syntax.c',
  'option_words.c',
  'options.c',
  'properties.c',
  'tool_options.c',
)
