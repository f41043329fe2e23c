// Digests and ciphers on seeded input: split at random, at odd offsets, overlapping, in direct buffers, and
// damaged.
import static lib.Sweep.*;

import java.nio.ByteBuffer;
import java.security.*;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import javax.crypto.*;
import javax.crypto.spec.*;

class Main
{
    static final String[] DIGESTS = {"MD5",     "SHA-1",   "SHA-224",     "SHA-256",
                                     "SHA-384", "SHA-512", "SHA-512/256", "SHA3-256"};
    static final String[] CIPHERS = {
        "AES/ECB/PKCS5Padding", "AES/CBC/PKCS5Padding",   "AES/CBC/NoPadding", "AES/CTR/NoPadding",
        "AES/CFB8/NoPadding",   "AES/GCM/NoPadding",      "AES/GCM/NoPadding", "ChaCha20",
        "ChaCha20-Poly1305",    "DESede/CBC/PKCS5Padding"};

    /** Often near a multiple of a block. */
    static int length(int limit)
    {
        int length = random.nextInt(limit);
        return random.nextBoolean() ? length : Math.max(0, (length & -16) + random.nextInt(3) - 1);
    }

    /** Random bytes, or those that make sums carry furthest. */
    static byte[] input(int length)
    {
        byte[] bytes = bytes(length);
        if (random.nextInt(6) == 0)
            Arrays.fill(bytes, (byte)-random.nextInt(2));
        return bytes;
    }

    /** The bytes inside a larger buffer of any kind, with room after them. */
    static ByteBuffer buffer(byte[] bytes, int room, boolean mayBeReadOnly)
    {
        int before = random.nextInt(9), start = random.nextInt(9),
            size = before + start + bytes.length + room;
        ByteBuffer whole =
            random.nextInt(3) == 0 ? ByteBuffer.allocateDirect(size) : ByteBuffer.allocate(size);
        ByteBuffer buffer = whole.position(before).slice().position(start).put(bytes).flip().position(start);
        return mayBeReadOnly && random.nextInt(5) == 0 ? buffer.asReadOnlyBuffer() : buffer;
    }

    static void digest(String name, byte[] bytes)
    {
        add(name, () -> {
            MessageDigest digest = MessageDigest.getInstance(name);
            int split = random.nextInt(bytes.length + 1);
            digest.update(bytes, 0, split);
            MessageDigest clone = (MessageDigest)digest.clone();
            digest.update(bytes, split, bytes.length - split);
            clone.update((byte)split);
            clone.update(buffer(bytes, 0, true));
            byte[] first = digest.digest();
            digest.update(bytes, index(bytes.length), random.nextInt(bytes.length / 4 + 1));
            return new Object[] {first, clone.digest(), digest.digest()};
        });
    }

    static void authenticate(byte[] bytes)
    {
        add("HMAC", () -> {
            Mac mac = Mac.getInstance(random.nextBoolean() ? "HmacSHA256" : "HmacSHA384");
            mac.init(new SecretKeySpec(bytes(1 + random.nextInt(200)), "HMAC"));
            return new Object[] {mac.doFinal(bytes), mac.doFinal()};
        });
        byte[] other = Arrays.copyOf(bytes, bytes.length + random.nextInt(5) / 4);
        if (other.length > 0 && random.nextBoolean())
            other[random.nextInt(other.length)] ^= 1 << random.nextInt(8);
        add("isEqual", () -> MessageDigest.isEqual(seldomNull(bytes), seldomNull(other)));
    }

    /** Counters start just before they carry or wrap. */
    static AlgorithmParameterSpec parameters(String name)
    {
        byte[] counter = bytes(name.startsWith("DES") ? 8 : 16);
        Arrays.fill(counter, random.nextInt(counter.length + 1), counter.length, (byte)-1);
        if (name.contains("ECB"))
            return null;
        if (name.contains("GCM"))
            return new GCMParameterSpec(96 + 8 * random.nextInt(5),
                                        bytes(random.nextInt(4) > 0 ? 12 : 1 + random.nextInt(200)));
        if (name.equals("ChaCha20"))
            return new ChaCha20ParameterSpec(bytes(12), random.nextInt(16) - 12);
        return new IvParameterSpec(name.startsWith("ChaCha20") ? bytes(12) : counter);
    }

    static byte[] inArrays(Cipher cipher, byte[] bytes, int pieces) throws Exception
    {
        int size = cipher.getOutputSize(bytes.length), from = random.nextInt(40);
        byte[] in = new byte[bytes.length + 120];
        System.arraycopy(bytes, 0, in, from, bytes.length);
        // Output that runs ahead would spoil the input of later pieces. The JDK's ChaCha20 spoils its own.
        boolean shared = random.nextBoolean(),
                mayLead = pieces == 1 && !cipher.getAlgorithm().startsWith("ChaCha20");
        byte[] out = shared ? in : new byte[size + 40];
        int start = random.nextBoolean() ? from : random.nextInt(shared && !mayLead ? from + 1 : 40),
            to = start;
        for (int end = from + bytes.length, count; pieces > 0; from += count) {
            count = --pieces > 0 ? random.nextInt(end - from + 1) : end - from;
            to += pieces > 0 ? cipher.update(in, from, count, out, to)
                             : cipher.doFinal(in, from, count, out, to);
        }
        return Arrays.copyOfRange(out, start, to);
    }

    static byte[] inBuffers(Cipher cipher, byte[] bytes, int pieces) throws Exception
    {
        boolean shared = random.nextBoolean();
        ByteBuffer in = buffer(bytes, 64, !shared),
                   out = shared ? in.duplicate() : buffer(new byte[0], bytes.length + 64, false);
        int start = out.limit(out.capacity()).position(), end = in.limit();
        while (--pieces > 0)
            cipher.update(in.limit(in.position() + random.nextInt(end - in.position() + 1)), out);
        int last = cipher.doFinal(in.limit(end), out);
        add("positions", () -> new int[] {last, in.remaining(), out.position() - start});
        byte[] result = new byte[out.position() - start];
        out.get(start, result);
        return result;
    }

    static byte[] run(Cipher cipher, byte[] associated, byte[] bytes) throws Exception
    {
        if (associated.length > 0) {
            int split = random.nextInt(associated.length + 1);
            cipher.updateAAD(associated, 0, split);
            cipher.updateAAD(buffer(Arrays.copyOfRange(associated, split, associated.length), 0, true));
        }
        int pieces = random.nextBoolean() ? 1 : 2 + random.nextInt(3);
        return switch (random.nextInt(5))
        {
            case 0 -> cipher.doFinal(bytes);
            case 1, 2 -> inArrays(cipher, bytes, pieces);
            default -> inBuffers(cipher, bytes, pieces);
        };
    }

    static void cipher(String name, byte[] bytes) {
        boolean authenticates = name.contains("GCM") || name.contains("Poly");
        int keyLength = name.startsWith("AES") ? 16 + 8 * random.nextInt(3) :
                name.startsWith("DES") ? 24 : 32;
                SecretKey key = new SecretKeySpec(bytes(keyLength), name.split("[/-]")[0]);
                AlgorithmParameterSpec parameters = parameters(name);
                byte[] associated = input(authenticates && random.nextBoolean() ? length(70) : 0);
                add(name, () -> {
                    Cipher encrypting = Cipher.getInstance(name), decrypting = Cipher.getInstance(name);
                    encrypting.init(Cipher.ENCRYPT_MODE, key, parameters);
                    decrypting.init(Cipher.DECRYPT_MODE, key, parameters);
                    byte[] secret = run(encrypting, associated, bytes),
                           plain = run(decrypting, associated, secret);
                    add(name + " again",
                        ()
                            -> new Object[] {run(decrypting, associated, secret),
                                             run(encrypting, associated, bytes)});
                    add(name + " with no room", () -> {
                        Cipher cipher = Cipher.getInstance(name);
                        cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
                        return cipher.doFinal(bytes, 0, bytes.length, new byte[secret.length],
                                              random.nextInt(2));
                    });
                    if (authenticates)
                        forge(name, key, parameters, associated, secret);
                    return new Object[] {secret, plain};
                });
            }

            /**
             * Also shows what a refused message leaves in the output, and that the cipher works afterwards.
             */
            static void forge(String name, SecretKey key, AlgorithmParameterSpec parameters,
                              byte[] associated, byte[] secret) throws Exception
            {
                byte[] forged = Arrays.copyOf(
                    secret, random.nextInt(8) > 0 ? secret.length : 1 + random.nextInt(secret.length));
                forged[random.nextBoolean() ? forged.length - 1 : random.nextInt(forged.length)] ^=
                    1 << random.nextInt(8);
                Cipher cipher = Cipher.getInstance(name);
                cipher.init(Cipher.DECRYPT_MODE, key, parameters);
                cipher.updateAAD(associated);
                byte[] out = random.nextBoolean() ? forged : bytes(secret.length);
                add(name + " forged",
                    ()
                        -> random.nextBoolean()
                               ? cipher.doFinal(forged, 0, forged.length, out)
                               : cipher.doFinal(ByteBuffer.wrap(forged), ByteBuffer.wrap(out)));
                add(name + " after a forgery", () -> {
                    cipher.init(Cipher.DECRYPT_MODE, key, parameters);
                    return new Object[] {out, run(cipher, associated, secret)};
                });
            }

            public static void main(String[] args)
            {
                // The first digests run in Java, and libcrypto takes over in the middle of one.
                for (int round = 0; round < 100; round++) {
                    int limit = round % 16 == 7 ? 20_000 : round % 2 == 0 ? 70 : 700;
                    for (String name : DIGESTS)
                        digest(name, input(length(name.startsWith("SHA3") ? 300 : limit)));
                    authenticate(input(length(200)));
                    if (round < 8)
                        continue;
                    for (String name : CIPHERS)
                        cipher(name, input(length(name.matches(".*(CFB|DES).*") ? 70 : limit)));
                }
                for (String name : new String[] {"MD5", "SHA-1", "SHA-256", "SHA-512"})
                    digest(name, bytes(70_001));
                for (String name : CIPHERS)
                    if (!name.matches(".*(CFB|DES).*"))
                        cipher(name, bytes(70_000));
                report();
            }
    }
