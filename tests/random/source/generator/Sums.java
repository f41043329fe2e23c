package source.generator;

/** Makes values count. A method with statements has a local `sum`, on which its result depends. */
final class Sums {
    static void declare(Body b) { b.line("long sum = " + b.dice.below(100) + ";"); }

    static void add(Body b, Variable variable) { add(b, variable.type(), variable.name()); }

    /** `value` is fit to be an operand. If it is a reference, it is evaluated twice. */
    static void add(Body b, Type type, String value) { b.line("sum = sum * 31 + " + asNumber(b, type, value) + ";"); }

    private static String asNumber(Body b, Type type, String value) {
        return switch (type) {
            case BOOLEAN -> "(" + value + " ? 1 : 2)";
            case BYTE, CHAR, SHORT, INT, LONG -> value;
            case FLOAT, DOUBLE -> "Double.doubleToLongBits(" + value + ")";
            case ITEM -> {
                Type field = b.plan.primitive();
                yield "(" + value + " == null ? 3 : " + asNumber(b, field, value + "." + field.field) + ")";
            }
            case FACE, OBJECT -> "(" + value + " instanceof Item ? 1 : 2)";
            case STRING -> "(" + value + " == null ? 3 : " + value + ".length())";
            default -> "(" + value + " == null ? 3 : " + value + ".length)";
        };
    }

    /** An expression for the method's result. */
    static String result(Body b) {
        return switch (b.result) {
            case LONG -> "sum";
            case BOOLEAN -> "(sum & 4) == 0";
            default -> b.result.isPrimitive()
                ? "(" + b.result + ") (sum ^ sum >>> 32)"
                : "(sum & 4) == 0 ? " + Expressions.of(b, b.result, 0) + " : " + Expressions.of(b, b.result, 1);
        };
    }
}
