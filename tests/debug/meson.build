shared_module('meddler', 'meddler.c', c_args: '-Wno-unused-parameter')
