import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;

/** Defines its own copy of one class, with some of the class file's text replaced by other text of that length. */
class Copies extends ClassLoader {
    @SuppressWarnings("unchecked")
    static Callable<Object> of(String name, String from, String to) throws IOException, ReflectiveOperationException {
        try (InputStream in = getSystemResourceAsStream(name + ".class")) {
            byte[] bytes = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1).replace(from, to)
                    .getBytes(StandardCharsets.ISO_8859_1);
            return (Callable<Object>) new Copies().defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
        }
    }
}
