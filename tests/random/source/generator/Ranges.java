package source.generator;

import static source.generator.Shape.Effects.*;
import static source.generator.Type.*;

import java.util.List;
import source.generator.Variable.Role;

/** Tests that earlier tests, or the way that an int was made, decide or nearly decide. */
final class Ranges {
    static final List<Shape> SHAPES = List.of(
        Shape.nesting(4, LOCALS, Ranges::nestedTests),
        Shape.nesting(1, LOCALS, Ranges::counterAtEdge));

    private static String bound(Body b) {
        return b.dice.oneOf("-1", "0", "0", "1", "2", "3", "7", "8", "127", "255", "65535", "Integer.MAX_VALUE", "Integer.MIN_VALUE");
    }

    private static String comparison(Body b) { return b.dice.oneOf(" < ", " <= ", " > ", " >= ", " == ", " != "); }

    private static String derived(Body b, Variable value, Variable other) {
        return switch (b.dice.below(8)) {
            case 0 -> "(" + value + b.dice.oneOf(" + ", " - ", " & ") + b.dice.oneOf(bound(b), other.name()) + ")";
            case 1 -> "(" + value + b.dice.oneOf(" >> ", " >>> ") + b.dice.oneOf("1", "24", "31", "32", "61") + ")";
            case 2 -> "(" + value + b.dice.oneOf(" % ", " / ") + b.dice.oneOf("1", "2", "3", "8", "-4") + ")";
            case 3 -> "Math." + b.dice.oneOf("min(", "max(") + value + ", " + bound(b) + ")";
            case 4 -> "(" + b.dice.oneOf("byte", "char", "short") + ") " + value;
            default -> value.name();
        };
    }

    private static void test(Body b, Variable value, Variable other, int depth) {
        String right = b.dice.oneIn(3) ? other.name() : bound(b), left = derived(b, value, other);
        Sums.add(b, INT, derived(b, value, other));
        b.block("if (" + (b.dice.oneIn(4) ? right + comparison(b) + left : left + comparison(b) + right) + ")", () -> {
            b.line("sum++;");
            if (depth > 0) test(b, value, other, depth - 1);
        });
    }

    private static void nestedTests(Body b) {
        b.spend(3);
        test(b, b.declareHidden(INT, Role.FINAL, "State.nextInt()"), b.declareHidden(INT, Role.FINAL, "State.nextInt()"), 3);
    }

    /** Whether it overflows depends on its test and its step. */
    private static void counterAtEdge(Body b) {
        b.spend(4);
        Variable limit = b.declareHidden(INT, Role.FINAL, "Integer.MAX_VALUE - (State.round & 1)");
        Variable rounds = b.declareHidden(INT, Role.COUNTER, "0");
        String k = b.newName("k");
        b.block("for (int " + k + " = Integer.MAX_VALUE - 2; " + k + b.dice.oneOf(" < ", " <= ", " != ") + limit + "; " + k + " += "
                + b.dice.between(1, 3) + ")", () -> {
            b.line("if (" + k + " < 0) sum += 7;");
            b.line("if (++" + rounds + " == 4) break;");
        });
    }
}
