executable('embed', 'embed.c', dependencies: [dependency('dl'), dependency('threads')])
executable('hooks', 'hooks.c', dependencies: dependency('dl'))
executable('refuse_exec_gain', 'refuse_exec_gain.c')
shared_module('probe', 'probe.c', c_args: '-Wno-unused-parameter')
shared_module('crash', 'crash.c', dependencies: dependency('threads'), c_args: '-Wno-unused-parameter')
shared_module('sharing', 'sharing.c', dependencies: [dependency('dl'), dependency('threads')],
              c_args: '-Wno-unused-parameter')
shared_module('plugin', 'plugin.c')
executable('natives', 'natives.c', dependencies: bare_vm, c_args: '-Wno-unused-parameter')
