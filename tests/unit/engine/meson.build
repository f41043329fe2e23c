test('engine', executable('engine_tests', 'engine_test.c', 'live_sets_test.c', engine_generated[0], dependencies: [criterion, bare_vm]),
     suite: 'unit')
