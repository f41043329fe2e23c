// Checksums, digests, AES and Base64, across block boundaries and at odd offsets; names in archives.
import static lib.Sweep.*;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

class Main {
    static void checksums(byte[] bytes) {
        ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length).put(bytes);
        for (Checksum sum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()})
            add(sum.getClass().getSimpleName(), () -> {
                int start = index(Math.min(bytes.length, 9));
                sum.update(random.nextInt());
                sum.update(seldomNull(bytes), start, bytes.length - start);
                sum.update(direct.position(start));
                return sum.getValue();
            });
    }

    static void digests(byte[] bytes) {
        for (String name : new String[] {"MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512"})
            add(name, () -> {
                MessageDigest digest = MessageDigest.getInstance(name);
                int split = random.nextInt(bytes.length + 1);
                digest.update(bytes, 0, split);
                digest.update(bytes, split, bytes.length - split);
                return digest.digest();
            });
    }

    static void ciphers(byte[] bytes) {
        for (String mode : new String[] {"ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding"})
            add(mode, () -> {
                var key = new SecretKeySpec(bytes(16 + 8 * random.nextInt(3)), "AES");
                byte[] counter = bytes(16);
                Arrays.fill(counter, random.nextInt(17), 16, (byte) -1);
                var parameters = mode.startsWith("ECB") ? null
                        : mode.startsWith("GCM")        ? new GCMParameterSpec(128, bytes(12))
                                                        : new IvParameterSpec(counter);
                Cipher cipher = Cipher.getInstance("AES/".concat(mode));
                cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
                int split = random.nextInt(bytes.length + 1);
                byte[] secret = new byte[cipher.getOutputSize(bytes.length)];
                cipher.doFinal(bytes, split, bytes.length - split, secret, cipher.update(bytes, 0, split, secret));
                cipher.init(Cipher.DECRYPT_MODE, key, parameters);
                return new Object[] {secret, cipher.doFinal(secret)};
            });
    }

    static void base64(byte[] bytes) {
        Base64.Encoder[] encoders = {Base64.getEncoder(), Base64.getUrlEncoder(), Base64.getMimeEncoder()};
        Base64.Decoder[] decoders = {Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder()};
        for (int i = 0; i < 3; i++) {
            Base64.Decoder decoder = decoders[i];
            byte[] text = encoders[i].encode(bytes);
            add("Base64", () -> new Object[] {text, decoder.decode(text)});
            if (text.length > 0) text[random.nextInt(text.length)] = (byte) "=-+\n\u00ff".charAt(random.nextInt(5));
            add("damaged Base64", () -> decoder.decode(text));
        }
    }

    static void archives() throws IOException {
        File file = File.createTempFile("names", ".zip");
        String[] names = {"a", "folder/", "folder/a-name-longer-than-thirty-two-bytes", "folder/\u00e9", "\u0161/"};
        try (ZipOutputStream out = new ZipOutputStream(new FileOutputStream(file))) {
            for (String name : names) out.putNextEntry(new ZipEntry(name));
        }
        try (ZipFile zip = new ZipFile(file, ZipFile.OPEN_READ | ZipFile.OPEN_DELETE)) {
            for (String name : names)
                add("zip names", () -> new Object[] {zip.getEntry(name).getName(), zip.getEntry(name.concat("x"))});
        }
        var reader = java.lang.module.ModuleFinder.ofSystem().find("java.base").get().open();
        for (String name : new String[] {"java/lang/Object.class", "java/lang/Object.clas", "java/lang/Object.classy",
                     "java/lang/\u00d6bject.class", "java/lang/\0", "module-info.class", ""})
            add("image names", () -> reader.find(name).toString());
        Path folder = Path.of(java.net.URI.create("jrt:/java.base/java/lang/annotation"));
        add("image listing", () -> Files.list(folder).map(Path::toString).sorted().toArray());
    }

    public static void main(String[] args) throws IOException {
        archives();
        for (int length = 0; length < 270; length++) {
            checksums(bytes(length));
            if (length < 100) base64(bytes(length));
            if (length % 7 == 0) digests(bytes(length));
            if (length % 23 == 0) ciphers(bytes(length));
        }
        byte[] ones = new byte[70001];
        Arrays.fill(ones, (byte) -1);
        checksums(ones);
        checksums(bytes(70001));
        base64(bytes(70001));
        digests(bytes(5000));
        ciphers(bytes(40000));
        report();
    }
}
