// The boot loader reads every form of jar, and goes on past a damaged one.
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static lib.Check.*;

import java.io.*;
import java.util.zip.*;
import lib.Gen;

class Main {
    static final String SCRIPT = "#!/bin/sh\nexec java -jar \"$0\"\n";

    /** A jar with one class to append, and one to patch into java.base. */
    static byte[] jar(String form, int method, String comment) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            zip.setComment(comment);
            for (String name : new String[] {"p/" + form, "java/util/" + form}) {
                byte[] file = Gen.of("public " + name).field("public static final FORM:L~String;", form).bytes();
                var entry = new ZipEntry(name + ".class");
                var checksum = new CRC32();
                checksum.update(file);
                entry.setMethod(method);
                entry.setSize(file.length);
                entry.setCrc(checksum.getValue());
                zip.putNextEntry(entry);
                zip.write(file);
            }
            // So many entries need the zip64 end record.
            for (int i = 0; form.endsWith("zip64") && i < 65535; i++) {
                var empty = new ZipEntry(Integer.toString(i));
                empty.setMethod(ZipEntry.STORED);
                empty.setSize(0);
                empty.setCrc(0);
                zip.putNextEntry(empty);
            }
        }
        return bytes.toByteArray();
    }

    static void pack(String form, String prefix, int method, String comment, int addedBytes) throws IOException {
        byte[] jar = jar(form, method, comment);
        try (var out = new FileOutputStream(form + ".jar")) {
            out.write(prefix.getBytes(ISO_8859_1));
            out.write(java.util.Arrays.copyOf(jar, jar.length + addedBytes));
        }
    }

    static String find(String name) throws ReflectiveOperationException {
        try {
            Class<?> found = Class.forName(name, true, null);
            return found.getField("FORM").get(null) + " in " + found.getModule().getName();
        } catch (ClassNotFoundException e) {
            return "absent";
        }
    }

    public static void main(String[] args) throws Exception {
        for (String name : args) show(name, find(name));
        if (args.length > 0) return;
        pack("stored", "", ZipEntry.STORED, null, 0);
        pack("deflated", "", ZipEntry.DEFLATED, null, 0);
        pack("zip64", "", ZipEntry.DEFLATED, null, 0);
        pack("comment", "", ZipEntry.DEFLATED, "words ".repeat(10000), 0);
        pack("script", SCRIPT, ZipEntry.DEFLATED, null, 0);
        pack("truncated", "", ZipEntry.DEFLATED, null, -30);
        pack("padded", "", ZipEntry.DEFLATED, "a comment", 1000);
        pack("launcher", "\177ELF PK\3\4 PK\1\2 PK\5\6" + "code".repeat(100), ZipEntry.DEFLATED, null, 1);
        pack("mimic", SCRIPT, ZipEntry.STORED, "PK\5\6 is how the end record begins, but this is none", 0);
    }
}
