package source.generator;

import static source.generator.Type.*;

import source.driver.Schedule;

/** Boolean expressions, without parentheses around them. */
final class Conditions {
    /** One that may go either way at any time. */
    static String common(Body b, int depth) {
        return switch (b.dice.below(depth > 0 ? 10 : 8)) {
            case 0 -> Expressions.of(b, BOOLEAN, 0);
            case 1 -> ofReference(b);
            case 2 -> even(b);
            case 3 -> "(" + Expressions.of(b, INT, depth) + " & " + b.dice.oneOf(1, 2, 3) + ") == 0";
            case 8 -> "(" + common(b, depth - 1) + ")" + b.dice.oneOf(" && ", " || ", " ^ ") + "(" + common(b, 0) + ")";
            case 9 -> "!(" + common(b, depth - 1) + ")";
            default -> {
                Type type = b.plan.number();
                yield Expressions.of(b, type, depth) + b.dice.oneOf(" < ", " <= ", " > ", " >= ", " == ", " != ")
                      + Expressions.of(b, type, 0);
            }
        };
    }

    /** One that does go both ways, so that neither path is pruned. */
    static String even(Body b) { return "(State.round & " + b.dice.oneOf(1, 2, 4) + ") == 0"; }

    private static String ofReference(Body b) {
        Type type = b.plan.reference();
        return switch (b.dice.below(4)) {
            case 0 -> Expressions.of(b, type, 0) + b.dice.oneOf(" == null", " != null");
            case 1 -> Expressions.of(b, type, 0) + b.dice.oneOf(" == ", " != ") + Expressions.of(b, type, 0);
            case 2 -> References.holder(b) + ".getClass() == Item.class";
            default -> Expressions.of(b, OBJECT, 0) + " instanceof " + b.dice.oneOf("Item", "Second", "Face", "int[]");
        };
    }

    /** Mostly one that is false until the code is hot; sometimes one that is true just often enough to be kept. */
    static String rare(Body b) {
        Body.Loop loop = b.loops.isEmpty() ? null : b.dice.pick(b.loops);
        if (loop != null && loop.isLong() && b.dice.oneIn(2)) {
            return loop.counter() + b.dice.oneOf(" == ", " > ")
                   + b.dice.between(Schedule.WAITING_TRIP + 50, Schedule.LONG_TRIPS - 10);
        }
        int phase = b.dice.between(Schedule.FIRST_LATE_PHASE, Schedule.PHASES - 1);
        String late = "State.phase " + b.dice.oneOf(">= ", ">= ", "== ") + phase;
        if (loop != null && b.dice.oneIn(2)) return late + " && " + loop.counter() + " == " + b.dice.below(3);
        return switch (b.dice.below(6)) {
            case 0 -> "State.round % " + b.dice.between(20, 90) + " == 19";
            case 1 -> "State.round == " + (phase * Schedule.ROUNDS_IN_A_PHASE + b.dice.below(20));
            case 2, 3 -> late + " && (State.round & " + b.dice.oneOf(1, 3, 7) + ") == 0";
            default -> late;
        };
    }
}
