"""The parts of tests/run.py. Each suite is a module whose `tests(context)` yields its tests."""
