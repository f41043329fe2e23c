// When libcrypto is opened, and that the results are the same without it, with objects moving, and on many threads.
import static lib.Check.*;

import java.math.BigInteger;
import java.nio.file.*;
import java.security.*;
import java.security.spec.*;
import java.util.*;
import java.util.zip.CRC32;
import javax.crypto.*;
import javax.crypto.spec.*;

class Main {
    static final boolean IS_WEFT = System.getProperty("java.vm.name").contains("Weft");

    static void expectOpen(String when, boolean expected) throws Exception {
        boolean open = Files.readString(Path.of("/proc/self/maps")).contains("/libcrypto.so");
        show(when, open == (expected && IS_WEFT) ? "as expected" : open ? "open" : "not open");
    }

    static String hash(byte[] bytes) throws Exception {
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes), 0, 8);
    }

    /** In place, in pieces that each take more than one slice. */
    static String crypt(String name, AlgorithmParameterSpec parameters, int seed, int split) throws Exception {
        byte[] key = new byte[32], bytes = new byte[80_016];
        new Random(seed).nextBytes(key);
        Cipher cipher = Cipher.getInstance(name);
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, name.split("[/-]")[0]), parameters);
        cipher.doFinal(bytes, split, 80_000 - split, bytes, cipher.update(bytes, 0, split, bytes));
        return hash(bytes);
    }

    static String publicKey(String algorithm, AlgorithmParameterSpec parameters, int seed) throws Exception {
        SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
        random.setSeed(new byte[] {(byte) seed});
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(parameters, random);
        return hash(generator.generateKeyPair().getPublic().getEncoded());
    }

    static String signature(int seed) throws Exception {
        byte[] key = new byte[32];
        new Random(seed).nextBytes(key);
        var spec = new EdECPrivateKeySpec(NamedParameterSpec.ED25519, key);
        Signature signature = Signature.getInstance("EdDSA");
        signature.initSign(KeyFactory.getInstance("EdDSA").generatePrivate(spec));
        return hash(signature.sign());
    }

    static String results(int seed) throws Exception {
        BigInteger modulus = BigInteger.ONE.shiftLeft(521).subtract(BigInteger.ONE);
        var nonce = new GCMParameterSpec(128, new byte[12]);
        return text(new Object[] {crypt("AES/GCM/NoPadding", nonce, seed, 0),
                crypt("AES/GCM/NoPadding", nonce, seed, 40_000),
                crypt("AES/CBC/NoPadding", new IvParameterSpec(new byte[16]), seed, 40_000),
                crypt("ChaCha20-Poly1305", new IvParameterSpec(new byte[12]), seed, 40_000),
                crypt("ChaCha20-Poly1305", new IvParameterSpec(new byte[12]), seed, 0),
                publicKey("EC", new ECGenParameterSpec("secp256r1"), seed),
                publicKey("XDH", NamedParameterSpec.X25519, seed), signature(seed),
                hash(BigInteger.TEN.modPow(modulus.shiftRight(seed + 9), modulus).toByteArray())});
    }

    /** Threads with keys of their own, while collections move their arrays. */
    static void onThreads() throws Exception {
        String[] expected = {results(0), results(1), results(2)};
        int[] same = new int[expected.length];
        parallel(expected.length, seed -> {
            for (int round = 0; round < 2; round++) {
                same[seed] += results(seed).equals(expected[seed]) ? 1 : 0;
                System.gc();
            }
        });
        show("the same on threads", same);
    }

    public static void main(String[] args) throws Exception {
        if (!args[0].equals("results")) {
            UUID.randomUUID();
            new CRC32().update(new byte[1 << 20]);
            show("small", UUID.nameUUIDFromBytes(new byte[9]), hash(new byte[1000]),
                    BigInteger.TWO.modPow(BigInteger.valueOf(999), BigInteger.valueOf(1001)));
            expectOpen("after small work", false);
            for (int i = 0; i < 100; i++) hash(new byte[1000]);
            expectOpen("after much small work", args[0].equals("present"));
        }
        show("results", results(0));
        if (args[0].equals("present")) onThreads();
    }
}
