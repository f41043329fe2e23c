package source.generator;

import static source.generator.Shape.Effects.*;
import static source.generator.Type.*;

import java.util.List;
import source.generator.Variable.Role;

/**
 * Locals whose only use the optimiser folds away. Their values are then in exit states and nowhere else, yet
 * first-level code reads them after an exit, and the collector may be told of their slots.
 */
final class FoldedLocals {
    static final List<Shape> SHAPES = List.of(Shape.nesting(20, LOCALS, FoldedLocals::write));

    private static void write(Body b) {
        Variable invariant = Loops.invariant(b);
        Runnable use = b.dice.oneIn(3) ? withIdleUse(b) : withKnownProperty(b);
        if (b.allows(ANY) && b.dice.oneIn(2)) Calls.litter(b);
        else Sums.add(b, INT, Expressions.of(b, INT, 0));
        if (b.dice.oneIn(5)) Statements.some(b, 2);
        else Loops.checking(b, invariant);
        use.run();
    }

    /** Declares a local, and returns the writer of a test whose outcome the optimiser knows. */
    private static Runnable withKnownProperty(Body b) {
        if (b.dice.oneIn(5)) {
            Variable length = b.declareHidden(INT, Role.FINAL, Expressions.of(b, INTS, 0) + ".length");
            return () -> Sums.add(b, BOOLEAN, length + " >= 0");
        }
        Type type = b.dice.oneOf(STRING, ITEM);
        String value = Conditions.even(b) + " ? " + nonNull(b, type)
                       + " : " + (type == STRING ? "\"odd\"" : References.newItem(b, 0));
        Variable local = b.declareHidden(OBJECT, Role.FINAL, value);
        return () -> Sums.add(b, BOOLEAN, local + b.dice.oneOf(" != null", " instanceof " + type));
    }

    private static String nonNull(Body b, Type type) {
        return type == STRING ? Literals.of(b.dice, STRING) : b.dice.oneIn(2) ? "FIXED" : References.newItem(b, 0);
    }

    /** Declares a local, and returns the writer of a use that has no effect. */
    private static Runnable withIdleUse(Body b) {
        Type type = b.dice.oneIn(2) ? b.plan.anyType() : ITEM;
        boolean isLink = type == ITEM && !b.dice.oneIn(3);
        String value = isLink ? b.dice.oneOf("FIXED", References.holder(b)) + ".next" : Expressions.of(b, type);
        Variable local = b.declareHidden(type, Role.FINAL, value);
        return () -> {
            switch (b.dice.below(4)) {
                case 0 -> Sums.add(b, BOOLEAN, local + " == " + local);
                case 1 -> b.line("ignore(" + local + ");");
                default -> b.block(b.dice.oneOf("if (OFF)", "if (ONE == ZERO)"), () -> Sums.add(b, local));
            }
        };
    }
}
