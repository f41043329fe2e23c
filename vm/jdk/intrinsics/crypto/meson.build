vm_sources += files(
  'aes.c',
  'chacha20.c',
  'curves.c',
  'digest.c',
  'elements.c',
  'gcm.c',
  'ghash.c',
  'libcrypto.c',
  'members.c',
  'numbers.c',
  'poly1305.c',
  'transfer.c',
)
