package mechanisms;

import static mechanisms.Bench.*;

import java.nio.ByteBuffer;
import java.security.*;
import java.security.spec.*;
import java.util.*;
import java.util.function.Function;
import java.util.zip.*;
import javax.crypto.*;
import javax.crypto.spec.*;

/** Checksums, digests, ciphers, signatures and key agreement. */
final class Cryptography {
    private static long nonces;

    public static void main(String[] args) throws Throwable {
        for (int length : new int[] {32, 16_384}) {
            byte[] bytes = new byte[length];
            new Random(1).nextBytes(bytes);
            for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) checksum(sum, bytes);
            for (String name : List.of("MD5", "SHA-256", "SHA-512")) digest(name, bytes);
            cipher("AES/GCM/NoPadding", bytes, nonce -> new GCMParameterSpec(128, nonce, 0, 12));
            cipher("AES/CBC/PKCS5Padding", bytes, IvParameterSpec::new);
            cipher("ChaCha20-Poly1305", bytes, nonce -> new IvParameterSpec(nonce, 0, 12));
        }
        KeyPair rsa = generator("RSA", new RSAKeyGenParameterSpec(2048, RSAKeyGenParameterSpec.F4)).generateKeyPair();
        KeyPairGenerator p256 = generator("EC", new ECGenParameterSpec("secp256r1"));
        signature("SHA256withRSA", rsa);
        signature("SHA256withECDSA", p256.generateKeyPair());
        signature("Ed25519", generator("Ed25519", NamedParameterSpec.ED25519).generateKeyPair());
        agreement("ECDH", p256);
        agreement("X25519", generator("X25519", NamedParameterSpec.X25519));
    }

    private static void checksum(Checksum sum, byte[] bytes) throws Throwable {
        for (byte each : bytes) sum.update(each);
        long expected = sum.getValue();
        time(sum.getClass().getSimpleName() + " of " + bytes.length, count -> {
            for (int i = 0; i < count; i++) {
                sum.reset();
                sum.update(bytes);
                expect(sum.getValue(), expected);
            }
        });
    }

    private static void digest(String name, byte[] bytes) throws Throwable {
        MessageDigest digest = MessageDigest.getInstance(name);
        for (byte each : bytes) digest.update(each);
        byte[] expected = digest.digest();
        time(name + " of " + bytes.length, count -> {
            for (int i = 0; i < count; i++) expect(Arrays.mismatch(digest.digest(bytes), expected), -1);
        });
    }

    private static void cipher(String name, byte[] bytes, Function<byte[], AlgorithmParameterSpec> parameters)
            throws Throwable {
        SecretKey key = new SecretKeySpec(bytes, 0, 32, name.split("[/-]")[0]);
        Cipher encrypting = Cipher.getInstance(name), decrypting = Cipher.getInstance(name);
        time(name + " there and back, " + bytes.length, count -> {
            for (int i = 0; i < count; i++) {
                AlgorithmParameterSpec nonce = parameters.apply(ByteBuffer.allocate(16).putLong(++nonces).array());
                encrypting.init(Cipher.ENCRYPT_MODE, key, nonce);
                decrypting.init(Cipher.DECRYPT_MODE, key, nonce);
                expect(Arrays.mismatch(decrypting.doFinal(encrypting.doFinal(bytes)), bytes), -1);
            }
        });
    }

    private static KeyPairGenerator generator(String name, AlgorithmParameterSpec parameters) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(name);
        generator.initialize(parameters);
        return generator;
    }

    private static void signature(String name, KeyPair pair) throws Throwable {
        Signature signature = Signature.getInstance(name);
        time(name + " sign and verify", count -> {
            for (int i = 0; i < count; i++) {
                signature.initSign(pair.getPrivate());
                signature.update((byte) i);
                byte[] signed = signature.sign();
                signature.initVerify(pair.getPublic());
                signature.update((byte) i);
                expect(signature.verify(signed) ? 1 : 0, 1);
            }
        });
    }

    private static void agreement(String name, KeyPairGenerator generator) throws Throwable {
        KeyAgreement agreement = KeyAgreement.getInstance(name);
        time(name + " on both sides", count -> {
            for (int i = 0; i < count; i++) {
                KeyPair one = generator.generateKeyPair(), other = generator.generateKeyPair();
                expect(Arrays.mismatch(secret(agreement, one, other), secret(agreement, other, one)), -1);
            }
        });
    }

    private static byte[] secret(KeyAgreement agreement, KeyPair own, KeyPair peer) throws Exception {
        agreement.init(own.getPrivate());
        agreement.doPhase(peer.getPublic(), true);
        return agreement.generateSecret();
    }
}
