/* The JDK's AES keys, for libcrypto. */
#pragma once

#include "vm/jdk/intrinsics/crypto/transfer.h"

/* As cipher_begin, with the key of a SymmetricCipher. Null unless that is AES, initialised as the kind needs.
 */
EVP_CIPHER_CTX *aes_begin(Ref block_cipher, CipherKind kind, bool encrypting, const uint8_t *iv);
