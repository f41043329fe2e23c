// releases: 25-
// The options that came with 21 and 25, and a message that changed.
import static lib.Check.*;

import java.lang.ref.*;
import lib.Gen;

@SuppressWarnings("removal")
class Main {
    static volatile boolean finalized;

    @Override protected void finalize() { finalized = true; }

    public static void main(String[] args) throws Throwable {
        var gone = new PhantomReference<>(new Main(), null);
        show("finalized", afterGc(() -> gone.refersTo(null)) && finalized);

        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        attempt("unsafe", () -> ((sun.misc.Unsafe) field.get(null)).getInt(new int[1], (long) sun.misc.Unsafe.ARRAY_INT_BASE_OFFSET));
        attempt("native", () -> System.loadLibrary("absent"));

        var reader = Gen.load(Gen.of("public A").method("public static f()V", "getstatic ~Math.x:[L~String;, pop, return"));
        try {
            reader.loadClass("A").getMethod("f").invoke(null);
        } catch (ReflectiveOperationException e) {
            show("field", e.getCause());
        }
    }
}
