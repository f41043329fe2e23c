/* Java's BigInteger as libcrypto's BIGNUM. */
#pragma once

#include "vm/jdk/intrinsics/crypto/libcrypto.h"
#include "vm/jdk/intrinsics/crypto/members.h"

#define BIG_INTEGER "java/math/BigInteger"

/* A context for BN_CTX_get, or null if memory has run out. Its numbers are wiped at the end of the block. */
#define NUMBER_SCOPE(name) __attribute__((cleanup(numbers_end))) BN_CTX *const name = numbers_begin()
BN_CTX *numbers_begin(void);
void numbers_end(BN_CTX *const *numbers);

/* A new number of the context. Null for a null context; and for an integer that is null, negative, longer
 * than any key, or of a subclass. */
BIGNUM *number_from_big_integer(BN_CTX *numbers, Ref integer);
