import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/** Commons Compress packs a tar archive with codecs written in Java, and unpacks it: bits and byte arrays. */
public final class CompressArchives {
    public static void main(String[] args) throws IOException, CompressorException {
        byte[] archive = archive(new Inputs(24), 28 * Inputs.scale(args));
        CompressorStreamFactory codecs = new CompressorStreamFactory();
        for (String codec : List.of("bzip2", "xz")) {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (var out = codecs.createCompressorOutputStream(codec, packed)) {
                out.write(archive);
            }
            try (var in = codecs.createCompressorInputStream(codec, new ByteArrayInputStream(packed.toByteArray()))) {
                if (!Arrays.equals(in.readAllBytes(), archive)) {
                    throw new IllegalStateException(codec + " changed the archive");
                }
            }
            new Checksum().add(packed.toByteArray()).print(codec);
        }
    }

    private static byte[] archive(Inputs in, int files) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes, "UTF-8")) {
            for (int i = 0; i < files; i++) {
                byte[] text = in.words(1000).getBytes(StandardCharsets.UTF_8);
                TarArchiveEntry entry = new TarArchiveEntry(in.word() + "/" + i);
                entry.setSize(text.length);
                entry.setModTime(0);
                entry.setUserName("");
                tar.putArchiveEntry(entry);
                tar.write(text);
                tar.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }
}
