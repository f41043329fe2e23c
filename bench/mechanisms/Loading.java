package mechanisms;

import static mechanisms.Bench.*;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.IntSupplier;

/** Defining, linking and initialising classes in new loaders, and finding those already loaded. */
final class Loading {
    static final class Definer extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    public static final class Small implements IntSupplier {
        public int getAsInt() { return 1; }
    }

    static byte[] bytesOf(Class<?> type) throws IOException {
        try (InputStream in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return in.readAllBytes();
        }
    }

    public static void main(String[] args) throws Throwable {
        byte[] small = bytesOf(Small.class), large = bytesOf(ArrayAccess.class);
        time("define a small class", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += new Definer().define(small) != Small.class ? 1 : 0;
            expect(sum, count);
        });
        time("define a large class", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += new Definer().define(large) != ArrayAccess.class ? 1 : 0;
            expect(sum, count);
        });
        time("define and run a small class", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                sum += ((IntSupplier) new Definer().define(small).getConstructor().newInstance()).getAsInt();
            }
            expect(sum, count);
        });
        time("define and initialise a large class", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                Definer loader = new Definer();
                Class<?> defined = loader.define(large);
                if (Class.forName(defined.getName(), true, loader) == defined) sum++;
            }
            expect(sum, count);
        });
        time("forName, loaded", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += Class.forName("java.lang.String") == String.class ? 1 : 0;
            expect(sum, count);
        });
        time("forName, absent", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                try {
                    Class.forName("mechanisms.Absent");
                } catch (ClassNotFoundException e) {
                    sum++;
                }
            }
            expect(sum, count);
        });
    }
}
