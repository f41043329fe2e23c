// Digests and ciphers on seeded input: split at random, at odd offsets, overlapping, in direct buffers, and damaged.
import static lib.Sweep.*;

import java.nio.ByteBuffer;
import java.security.*;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import javax.crypto.*;
import javax.crypto.spec.*;

class Main {
    static final String[] DIGESTS = {"MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA-512/256"};
    static final String[] CIPHERS = {"AES/ECB/PKCS5Padding", "AES/CBC/PKCS5Padding", "AES/CBC/NoPadding",
            "AES/CTR/NoPadding", "AES/GCM/NoPadding", "AES/GCM/NoPadding", "ChaCha20", "ChaCha20-Poly1305"};
    /** These share code with the others, but stay mostly in Java. */
    static final String[] SLOW_CIPHERS = {"AES/CFB8/NoPadding", "DESede/CBC/PKCS5Padding"};

    /** Often near a multiple of a block. */
    static int length(int limit) {
        int length = random.nextInt(limit);
        return random.nextBoolean() ? length : Math.max(0, (length & -16) + random.nextInt(3) - 1);
    }

    /** Random bytes, or those that make sums carry furthest. */
    static byte[] input(int length) {
        byte[] bytes = bytes(length);
        if (random.nextInt(6) == 0) Arrays.fill(bytes, (byte) -random.nextInt(2));
        return bytes;
    }

    /** The bytes inside a larger buffer of any kind, with room after them. */
    static ByteBuffer buffer(byte[] bytes, int room, boolean mayBeReadOnly) {
        int before = random.nextInt(9), start = random.nextInt(9), size = before + start + bytes.length + room;
        ByteBuffer whole = random.nextInt(3) == 0 ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size);
        ByteBuffer buffer = whole.position(before).slice().position(start).put(bytes).flip().position(start);
        return mayBeReadOnly && random.nextInt(5) == 0 ? buffer.asReadOnlyBuffer() : buffer;
    }

    static void digest(String name, byte[] bytes) {
        add(name, () -> {
            MessageDigest digest = MessageDigest.getInstance(name);
            int split = random.nextInt(bytes.length + 1);
            digest.update(bytes, 0, split);
            MessageDigest clone = (MessageDigest) digest.clone();
            digest.update(bytes, split, bytes.length - split);
            clone.update((byte) split);
            clone.update(buffer(bytes, 0, true));
            byte[] first = digest.digest();
            add("digests of ranges", () -> {
                digest.update(bytes, index(bytes.length), random.nextInt(bytes.length / 4 + 1));
                return digest.digest();
            });
            return new Object[] {first, clone.digest()};
        });
    }

    static void authenticate(byte[] bytes) {
        add("HMAC", () -> {
            Mac mac = Mac.getInstance(random.nextBoolean() ? "HmacSHA256" : "HmacSHA384");
            mac.init(new SecretKeySpec(bytes(1 + random.nextInt(200)), "HMAC"));
            return new Object[] {mac.doFinal(bytes), mac.doFinal()};
        });
        byte[] other = Arrays.copyOf(bytes, bytes.length + random.nextInt(5) / 4);
        if (other.length > 0 && random.nextBoolean()) other[random.nextInt(other.length)] ^= 1 << random.nextInt(8);
        add("isEqual", () -> MessageDigest.isEqual(seldomNull(bytes), seldomNull(other)));
    }

    /** Counters start just before they carry or wrap. */
    static AlgorithmParameterSpec parameters(String name) {
        byte[] counter = bytes(name.startsWith("DES") ? 8 : 16);
        Arrays.fill(counter, random.nextInt(counter.length + 1), counter.length, (byte) -1);
        if (name.contains("ECB")) return null;
        if (name.contains("GCM")) {
            byte[] nonce = bytes(random.nextInt(4) > 0 ? 12 : 1 + random.nextInt(200));
            return new GCMParameterSpec(96 + 8 * random.nextInt(5), nonce);
        }
        if (name.equals("ChaCha20")) return new ChaCha20ParameterSpec(bytes(12), random.nextInt(16) - 12);
        return new IvParameterSpec(name.startsWith("ChaCha20") ? bytes(12) : counter);
    }

    static byte[] inArrays(Cipher cipher, byte[] bytes, int pieces) throws Exception {
        int size = cipher.getOutputSize(bytes.length), from = random.nextInt(40);
        byte[] in = new byte[bytes.length + 120];
        System.arraycopy(bytes, 0, in, from, bytes.length);
        // Output that runs ahead would spoil the input of later pieces. The JDK's ChaCha20 spoils its own.
        boolean shared = random.nextBoolean(), mayLead = pieces == 1 && !cipher.getAlgorithm().startsWith("ChaCha20");
        byte[] out = shared ? in : new byte[size + 40];
        int start = random.nextBoolean() ? from : random.nextInt(shared && !mayLead ? from + 1 : 40), to = start;
        for (int end = from + bytes.length, count; pieces > 0; from += count) {
            count = --pieces > 0 ? random.nextInt(end - from + 1) : end - from;
            to += pieces > 0 ? cipher.update(in, from, count, out, to) : cipher.doFinal(in, from, count, out, to);
        }
        return Arrays.copyOfRange(out, start, to);
    }

    static byte[] inBuffers(Cipher cipher, byte[] bytes, int pieces) throws Exception {
        boolean shared = random.nextBoolean();
        ByteBuffer in = buffer(bytes, 64, !shared);
        ByteBuffer out = shared ? in.duplicate() : buffer(new byte[0], bytes.length + 64, false);
        int start = out.limit(out.capacity()).position(), end = in.limit();
        while (--pieces > 0) cipher.update(in.limit(in.position() + random.nextInt(end - in.position() + 1)), out);
        int last = cipher.doFinal(in.limit(end), out);
        add("positions", () -> new int[] {last, in.remaining(), out.position() - start});
        byte[] result = new byte[out.position() - start];
        out.get(start, result);
        return result;
    }

    static byte[] run(Cipher cipher, byte[] associated, byte[] bytes) throws Exception {
        if (associated.length > 0) {
            int split = random.nextInt(associated.length + 1);
            cipher.updateAAD(associated, 0, split);
            cipher.updateAAD(buffer(Arrays.copyOfRange(associated, split, associated.length), 0, true));
        }
        int pieces = random.nextBoolean() ? 1 : 2 + random.nextInt(3);
        return switch (random.nextInt(5)) {
            case 0 -> cipher.doFinal(bytes);
            case 1, 2 -> inArrays(cipher, bytes, pieces);
            default -> inBuffers(cipher, bytes, pieces);
        };
    }

    record Setting(String name, SecretKey key, AlgorithmParameterSpec parameters, byte[] associated) {
        Cipher cipher(int mode) throws Exception {
            Cipher cipher = Cipher.getInstance(name);
            cipher.init(mode, key, parameters);
            return cipher;
        }
    }

    static void cipher(String name, byte[] bytes) {
        boolean authenticates = name.contains("GCM") || name.contains("Poly");
        int keyLength = name.startsWith("AES") ? 16 + 8 * random.nextInt(3) : name.startsWith("DES") ? 24 : 32;
        byte[] associated = input(authenticates && random.nextBoolean() ? length(40) : 0);
        SecretKey key = new SecretKeySpec(bytes(keyLength), name.split("[/-]")[0]);
        Setting setting = new Setting(name, key, parameters(name), associated);
        add(name, () -> {
            Cipher encrypting = setting.cipher(Cipher.ENCRYPT_MODE), decrypting = setting.cipher(Cipher.DECRYPT_MODE);
            byte[] secret = run(encrypting, associated, bytes), plain = run(decrypting, associated, secret);
            add(name + " decrypts again", () -> run(decrypting, associated, secret));
            add(name + " encrypts again", () -> run(encrypting, associated, bytes));
            Cipher cramped = setting.cipher(Cipher.ENCRYPT_MODE);
            byte[] out = new byte[secret.length + 1];
            add(name + " with little room", () -> random.nextBoolean()
                    ? cramped.doFinal(bytes, 0, bytes.length, out, random.nextInt(3))
                    : cramped.doFinal(ByteBuffer.wrap(bytes), ByteBuffer.wrap(out, 0, Math.max(0, out.length - 2))));
            if (authenticates) forge(setting, secret);
            return new Object[] {secret, plain, out};
        });
    }

    /** Also shows what a refused message leaves in the output, and that the cipher works afterwards. */
    static void forge(Setting setting, byte[] secret) throws Exception {
        int length = random.nextInt(8) > 0 ? secret.length : 1 + random.nextInt(secret.length);
        byte[] forged = Arrays.copyOf(secret, length), out = random.nextBoolean() ? forged : bytes(secret.length);
        forged[random.nextBoolean() ? length - 1 : random.nextInt(length)] ^= 1 << random.nextInt(8);
        Cipher cipher = setting.cipher(Cipher.DECRYPT_MODE);
        cipher.updateAAD(setting.associated);
        add(setting.name + " forged", () -> random.nextBoolean() ? cipher.doFinal(forged, 0, length, out)
                : cipher.doFinal(ByteBuffer.wrap(forged), ByteBuffer.wrap(out)));
        add(setting.name + " after a forgery", () -> {
            cipher.init(Cipher.DECRYPT_MODE, setting.key, setting.parameters);
            return new Object[] {out, run(cipher, setting.associated, secret)};
        });
    }

    public static void main(String[] args) {
        // The first digests run in Java, and libcrypto takes over in the middle of one.
        for (int round = 0; round < 100; round++) {
            int limit = round % 16 == 7 ? 20_000 : round % 2 == 0 ? 70 : 700;
            for (String name : DIGESTS) digest(name, input(length(limit)));
            digest("SHA3-256", input(length(300)));
            authenticate(input(length(200)));
            if (round < 8) continue;
            for (String name : CIPHERS) cipher(name, input(length(limit)));
            for (String name : SLOW_CIPHERS) cipher(name, input(length(70)));
        }
        for (String name : DIGESTS) digest(name, bytes(70_001));
        for (String name : CIPHERS) cipher(name, bytes(70_000));
        report();
    }
}
