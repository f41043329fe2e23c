// Native method prefixes, and redefinition as a native agent sees it.
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static lib.Check.*;

import lib.Loader;

class Wrapped {
    static int found(int value) { return 10 * inner_found(value); }
    static int inner_found(int value) { return 10 * outer_inner_found(value); }
    static native int outer_inner_found(int value);
    static int registered(int value) { return 10 * outer_registered(value); }
    static native int outer_registered(int value);
    static native int outer_unwrapped();
}

class Changed {
    static int get() { return 1; }
    static void steady(Runnable action) { edited(action); }
    static void edited(Runnable action) { action.run(); }
}
class Change1 {
    static void edited(Runnable action) { sink = "a new constant"; }
    static void steady(Runnable action) { edited(action); }
    static int get() { return 77; }
}
class Change2 {
    static native int get();
    static void steady(Runnable action) {}
    static void edited(Runnable action) {}
}

class Main {
    static native void start(Class<?> wrapped, Class<?> changed);
    static native int redefine(Class<?> type, byte[] file);
    static native int callByEarlyId(Class<?> type);
    static native byte[] bytecodes();
    static native byte[] pool(Class<?> type);
    static native boolean isObsolete(int depth);

    static void change(String name) {
        try {
            byte[] file = new String(Loader.bytesOf(name), ISO_8859_1).replace(name, "Changed").getBytes(ISO_8859_1);
            show(name, redefine(Changed.class, file), callByEarlyId(Changed.class), Changed.get(), bytecodes());
        } catch (java.io.IOException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) {
        System.loadLibrary("prefixes");
        start(Wrapped.class, Changed.class);
        attempt("found", () -> Wrapped.found(1));
        attempt("registered", () -> Wrapped.registered(1));
        attempt("no wrapper", () -> Wrapped.outer_unwrapped());
        hot("first", Changed::get);
        Changed.steady(new Runnable() {
            public void run() {
                change("Change1");
                show("obsolete", isObsolete(2), isObsolete(3));
                show("pool", new String(pool(Changed.class), ISO_8859_1).contains("a new constant"), pool(int[].class));
                change("Change2");
                show("obsolete", isObsolete(2));
            }
        });
        change("Changed");
    }
}
