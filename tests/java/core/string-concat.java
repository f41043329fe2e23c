// StringConcatFactory's contract: every primitive, both string encodings, nulls, recipe tags, re-entry and collections.
import static java.lang.invoke.MethodType.methodType;
import static lib.Check.*;

import java.lang.invoke.*;
import java.util.*;
import java.util.function.*;
import org.objectweb.asm.*;
import lib.Gen;
import lib.Loader;

class Main {
    static String escaped(String s) {
        StringBuilder out = new StringBuilder();
        for (char c : s.toCharArray()) out.append(c < 32 || c > 126 ? "<" + Integer.toHexString(c) + ">" : c);
        return out.toString();
    }
    static Object speaks(Supplier<String> words) {
        return new Object() {
            public String toString() { return words.get(); }
        };
    }
    static String pair(Object a, Object b) { return "(" + a + "," + b + ")"; }
    static String nest(int depth) { return depth == 0 ? "." : pair(speaks(() -> nest(depth - 1)), depth); }
    static Loader site(String descriptor, String recipe) {
        Handle bootstrap =
                new Handle(Opcodes.H_INVOKESTATIC, "java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
                        methodType(CallSite.class, MethodHandles.Lookup.class, String.class, MethodType.class,
                                String.class, Object[].class)
                                .toMethodDescriptorString(),
                        false);
        return Gen.load(Gen.of("public C")
                                .method("static f(L~Object;L~Object;)L~Object;",
                                        "aload 0, aload 1, invokedynamic concat" + descriptor + " #0 #1 7L, areturn",
                                        bootstrap, recipe));
    }

    public static void main(String[] args) throws Throwable {
        for (long n : new long[] {0, -1, 9, 10, 999_999_999, 1_000_000_000, Integer.MIN_VALUE, 999_999_999_999_999_999L,
                     Long.MIN_VALUE})
            show("integers", n + "|" + (int) n + "|" + (short) n + "|" + (byte) n + "|" + (n > 0));
        for (double d : new double[] {-0.0, 0.1, 1e7, 9999999, 1e-3, 1e-4, Double.NaN, -1 / 0.0, Double.MIN_VALUE})
            show("floats", d + "|" + (float) d);
        for (char c : "\0a\u00ff\u0100\ud83d".toCharArray()) {
            String s = "x" + c + 1;
            show("char", escaped(s), s.equals(new String(new char[] {'x', c, '1'})), s.hashCode(),
                    escaped(c + "\u20ac" + -5L));
        }
        String none = null, empty = "", word = "word";
        Object nothing = null;
        hot("nulls", () -> none + nothing + speaks(() -> null) + none);
        hot("tag characters in literals", () -> escaped("\1" + word + "\2" + word + "\1\2"));
        hot("result is a new string",
                () -> List.of(word + empty == word, (word + empty).intern() == word, (empty + empty).isEmpty()));
        hot("re-entry", () -> nest(4));
        hot("throwing toString", () -> pair(word, speaks(() -> { throw new IllegalStateException(); })));
        show("collection inside toString", pair(speaks(() -> new String("first")), speaks(() -> {
            churn(20);
            System.gc();
            return "second";
        })));
        // Older compilers pass objects straight to the call site, which converts each once, from the left.
        Loader l = site("(L~Object;L~Object;)L~String;", "<\1|\2|\1>");
        StringBuilder order = new StringBuilder();
        show("object operands", l.call("C.f", speaks(() -> order.append('a').toString()), speaks(() -> {
            System.gc();
            return order.append('b').toString();
        })),
                l.call("C.f", null, speaks(() -> null)));
        attempt("recipe with too few tags", () -> site("(L~Object;L~Object;)L~String;", "\1\2").call("C.f", 1, 2));
        attempt("wider return type", () -> site("(L~Object;L~Object;)L~CharSequence;", "\1\1\2").call("C.f", 1, 2));
    }
}
