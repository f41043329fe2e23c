// releases: 21-
// Switches over types, strings, numbers and enums, with guards, record patterns and null.
import static lib.Check.*;

import java.lang.invoke.*;
import lib.Gen;
import org.objectweb.asm.*;

class Main {
    sealed interface Shape permits Dot, Line, Suit {}
    record Dot(int x) implements Shape {}
    record Line(Shape from, Shape to) implements Shape {}
    enum Suit implements Shape { CLUBS, HEARTS { public String toString() { return "CLUBS"; } }, SPADES }
    record Faulty(int x) { public int x() { throw new ArithmeticException("accessor"); } }

    static String type(Object value) {
        return switch (value) {
            case null -> "null";
            case String s when s.isEmpty() -> "empty";
            case String s when s.length() == 1 -> "letter";
            case CharSequence s -> "text";
            case int[] array -> "ints";
            case Object[] array when array.length > 0 -> "objects";
            case Line(Dot(int a), Dot(int b)) when a == b -> "point";
            case Line(Dot a, Shape b) -> "from a dot";
            case Faulty(int x) -> "unreached";
            case Comparable<?> c -> "comparable";
            default -> "other";
        };
    }

    static String text(String value) {
        return switch (value) {
            case "a", "\u20ac\0" -> "listed";
            case String s when s.startsWith("a") -> "prefixed";
            case "ab" + "c" + "d", "b" -> "later";
            case String s -> "any";
        };
    }

    static String suit(Suit value, boolean guard) {
        return switch (value) {
            case null -> "null";
            case CLUBS -> "clubs";
            case Suit s when guard -> "guarded";
            case HEARTS -> "hearts";
            case Suit s -> "any";
        };
    }

    static String number(Integer value) {
        return switch (value) {
            case 1, 100_000 -> "listed";
            case Integer i when i < 0 -> "negative";
            default -> "other";
        };
    }

    static String shape(Shape value) {
        return switch (value) {
            case Suit.HEARTS -> "hearts";
            case Suit s -> "suit";
            case Dot d -> "dot";
            case Line l -> "line";
        };
    }

    public static void main(String[] args) throws Throwable {
        Dot one = new Dot(1);
        Object[] values = {null, "", "a", "ab", new StringBuilder(), new int[0], new String[1], new Object[0],
            new Line(one, one), new Line(one, new Dot(2)), new Line(Suit.CLUBS, one), new Faulty(1), 5, new Object()};
        for (Object value : values) hot("type", () -> type(value));
        for (String value : new String[] {"a", "\u20ac\0", "abcd", "b", "c", null}) hot("text", () -> text(value));
        for (Suit value : new Suit[] {null, Suit.CLUBS, Suit.HEARTS, Suit.SPADES})
            hot("suit", () -> suit(value, false) + " " + suit(value, true));
        for (Integer value : new Integer[] {1, 100_000, -4, 4, null}) hot("number", () -> number(value));
        for (Shape value : new Shape[] {Suit.HEARTS, Suit.CLUBS, one, null}) hot("shape", () -> shape(value));

        Handle bootstrap = new Handle(Opcodes.H_INVOKESTATIC, "java/lang/runtime/SwitchBootstraps", "typeSwitch",
                MethodType.methodType(CallSite.class, MethodHandles.Lookup.class, String.class, MethodType.class,
                        Object[].class).toMethodDescriptorString(), false);
        var restarted = Gen.load(Gen.of("public A").method("public static f(L~Object;I)I",
                "aload 0, iload 1, invokedynamic typeSwitch(L~Object;I)I #0 #1 #2 #1, ireturn",
                bootstrap, Type.getType(String.class), "x")).loadClass("A").getMethod("f", Object.class, int.class);
        for (int from : new int[] {-1, 0, 1, 2, 3, 4})
            attempt("from " + from, () -> restarted.invoke(null, "x", from) + " " + restarted.invoke(null, "y", from));
    }
}
