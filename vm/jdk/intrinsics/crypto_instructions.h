/* What leaves ask of the CPU's instructions for cryptography. Each function returns false, having done
 * nothing, on a CPU that lacks them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CIPHER_BLOCK_BYTES 16
#define CRC_FOLD_BYTES 64

/* What carries a block of a CRC's input 16 bytes forward, and CRC_FOLD_BYTES: one factor for each half. */
typedef struct {
    uint64_t near[2], far[2];
} CrcFactors;

/* Reduces a positive multiple of CRC_FOLD_BYTES, which continue `crc`, to 16 bytes that leave the same
 * remainder when they start from 0. */
bool platform_crc_fold(const CrcFactors *factors, uint32_t crc, const uint8_t *bytes, size_t size_bytes,
                       uint8_t folded[16]);

/* `keys` is a schedule of AESCrypt's, which for decryption has the last round's key first. */
bool platform_aes_encrypt(const uint32_t *keys, int rounds, const uint8_t *in, uint8_t *out);
bool platform_aes_decrypt(const uint32_t *keys, int rounds, const uint8_t *in, uint8_t *out);

/* `state` and `key` have their first eight bytes in their first word. */
bool platform_ghash(uint64_t state[2], const uint64_t key[2], const uint8_t *blocks, size_t count);
