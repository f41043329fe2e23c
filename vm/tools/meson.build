vm_sources += files(
  'attach.c',
  'attach_operations.c',
  'command.c',
  'commands.c',
  'counters.c',
  'discovery.c',
  'dump_file.c',
  'flame_graph.c',
  'heap_dump.c',
  'hprof.c',
  'management_agent.c',
  'profile.c',
  'profiler.c',
)

# The page is compiled in as a string.
flame_graph_page = fs.read('flame_graph.html').replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n')
configure_file(output: 'flame_graph_page.h', configuration: {'FLAME_GRAPH_PAGE': '"' + flame_graph_page + '"'})
