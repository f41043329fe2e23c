vm_sources += files(
  'attempt.c',
  'clean_calls.c',
  'dependents.c',
  'entrance.c',
  'exits.c',
  'free_class.c',
  'installed.c',
  'probation.c',
  'rebuild.c',
  'requests.c',
  'tier.c',
)
