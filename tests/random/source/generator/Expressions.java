package source.generator;

import static source.generator.Type.*;

import source.generator.Variable.Role;

/**
 * Expressions of exactly the type that is asked for, each fit to be an operand. `depth` bounds their nesting.
 * They seldom throw while a program warms up.
 */
final class Expressions {
    static String of(Body b, Type type) { return of(b, type, b.dice.between(1, 2)); }

    static String of(Body b, Type type, int depth) {
        if (depth > 0 && b.dice.oneIn(10)) {
            String condition = b.dice.oneIn(2) ? Conditions.rare(b) : Conditions.common(b, depth - 1);
            return "(" + condition + " ? " + of(b, type, depth - 1) + " : " + of(b, type, depth - 1) + ")";
        }
        String call = depth > 0 && b.dice.oneIn(5) ? Calls.returning(b, type, depth - 1) : null;
        if (call != null) return call;
        if (!type.isPrimitive()) return References.of(b, type, depth);
        if (depth == 0) return leaf(b, type);
        return switch (type) {
            case BOOLEAN -> "(" + Conditions.common(b, depth - 1) + ")";
            case INT, LONG -> integral(b, type, depth - 1);
            case FLOAT, DOUBLE -> floating(b, type, depth - 1);
            default -> b.dice.oneIn(3) ? leaf(b, type) : converted(b, type, depth - 1);
        };
    }

    /** A variable whose value may go anywhere, or null. */
    static Variable variable(Body b, Type type) {
        return b.pick(v -> v.type() == type && (b.isRare || v.role() != Role.CONFINED));
    }

    private static String leaf(Body b, Type type) {
        int choice = b.dice.below(10);
        if (choice < 2) return Literals.of(b.dice, type);
        Variable variable = choice < 7 ? variable(b, type) : null;
        return variable != null ? variable.name() : Places.inMemory(b, type);
    }

    private static String converted(Body b, Type type, int depth) {
        return "((" + type + ") " + of(b, b.plan.number(), depth) + ")";
    }

    private static String binary(Body b, Type type, int depth, String... operators) {
        return "(" + of(b, type, depth) + " " + b.dice.oneOf(operators) + " " + of(b, type, depth) + ")";
    }

    private static String integral(Body b, Type type, int depth) {
        return switch (b.dice.below(14)) {
            case 0, 1 -> converted(b, type, depth);
            case 2 -> "(" + of(b, type, depth) + b.dice.oneOf(" << ", " >> ", " >>> ") + of(b, INT, 0) + ")";
            case 3 -> "(" + of(b, type, depth) + b.dice.oneOf(" / ", " % ") + divisor(b, type) + ")";
            case 4 -> "(" + b.dice.oneOf("-", "~") + of(b, type, depth) + ")";
            case 5 -> "(" + of(b, type, depth) + " & " + b.dice.oneOf("1", "0xff", "0x7fff", "0xffff", "-1") + ")";
            case 6 -> library(b, type, depth);
            case 7 -> type == INT ? ofReference(b) : leaf(b, type);
            default -> binary(b, type, depth, "+", "+", "-", "*", "^", "&", "|");
        };
    }

    private static String divisor(Body b, Type type) {
        return b.dice.oneIn(3) ? "(" + Conditions.rare(b) + " ? ZERO : 3)" : "(" + of(b, type, 0) + " | 1)";
    }

    private static String floating(Body b, Type type, int depth) {
        return switch (b.dice.below(8)) {
            case 0, 1 -> converted(b, type, depth);
            case 2 -> "(-" + of(b, type, depth) + ")";
            case 3 -> library(b, type, depth);
            default -> binary(b, type, depth, "+", "+", "-", "-", "*", "*", "/", "%");
        };
    }

    /** Only methods whose results are specified to the last bit. */
    private static String library(Body b, Type type, int depth) {
        String operand = of(b, type, depth), box = type == INT ? "Integer" : "Long";
        return switch (b.dice.below(type.isFloating() ? 2 : 4)) {
            case 0 -> "Math.abs(" + operand + ")";
            case 1 -> b.dice.oneOf("Math.min(", "Math.max(") + operand + ", " + of(b, type, 0) + ")";
            case 2 -> box + ".rotateLeft(" + operand + ", " + of(b, INT, 0) + ")";
            default -> box + ".valueOf(" + operand + ")." + type + "Value()";
        };
    }

    private static String ofReference(Body b) {
        return switch (b.dice.below(4)) {
            case 0 -> of(b, STRING, 0) + ".length()";
            case 1 -> "((int) " + of(b, STRING, 0) + ".charAt(" + Places.index(b) + "))";
            case 2 -> {
                String item = References.item(b);
                yield "(" + item + " instanceof Second ? ((Second) " + item + ").extra : " + item + ".i)";
            }
            default -> of(b, b.dice.pick(b.plan.arrays), 0) + ".length";
        };
    }
}
