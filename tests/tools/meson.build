shared_module('agent', 'agent.c', c_args: '-Wno-unused-parameter')
