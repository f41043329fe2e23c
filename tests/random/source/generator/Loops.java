package source.generator;

import static source.generator.Shape.Effects.*;
import static source.generator.Type.*;

import java.util.List;
import source.driver.Inputs;
import source.generator.Body.Loop;
import source.generator.Variable.Role;

/** Loops. Each has a counter that nothing else assigns, and a bound that is small or the driver's. */
final class Loops {
    static final List<Shape> SHAPES = List.of(
        Shape.nesting(4, LOCALS, b -> around(b, () -> Statements.some(b, 3))),
        Shape.nesting(4, LOCALS, b -> checking(b, invariant(b))),
        Shape.nesting(2, LOCALS, Loops::overArray));

    /** The average trips of a short loop, and of a long one over all calls. */
    private static final int SHORT_RUNS = 3, LONG_RUNS = 9;

    /** A small number, which may be zero. */
    static String count(Body b) {
        Variable count = b.dice.oneIn(4) ? null : b.pick(v -> v.role() == Role.COUNT);
        if (count != null) return count.name();
        return switch (b.dice.below(6)) {
            case 0 -> "(" + Conditions.rare(b) + " ? 3 : 0)";
            case 1 -> "(" + Conditions.rare(b) + " ? 0 : 3)";
            case 2 -> b.dice.oneOf("ZERO", "ONE", "3");
            default -> "(" + Expressions.of(b, INT, 0) + " & 3)";
        };
    }

    /** Writes a loop in one of its forms. */
    static void around(Body b, Runnable contents) {
        if (b.isRoot && b.loops.isEmpty() && !b.isRare && b.affords(3 * LONG_RUNS) && b.dice.oneIn(5)) {
            longLoop(b, contents);
            return;
        }
        Loop loop = newLoop(b, null, false);
        Variable k = loop.counter();
        String bound = count(b);
        switch (b.dice.below(6)) {
            case 0 -> write(b, loop, "for (int " + k + " = " + bound + "; " + k + " > 0; " + k + "--)", contents);
            case 1 -> {
                b.line("int " + k + " = 0;");
                write(b, loop, "while (" + k + "++ < " + bound + ")", contents);
                b.reveal(k);
            }
            case 2 -> {
                b.line("int " + k + " = 0;");
                write(b, loop, "do", contents);
                b.line("while (++" + k + " < " + bound + ");");
            }
            default -> write(b, loop, upTo(k, bound), contents);
        }
    }

    /** One that is entered in optimised code while it runs. */
    private static void longLoop(Body b, Runnable contents) {
        Loop loop = newLoop(b, null, true);
        write(b, loop, upTo(loop.counter(), "State.trips"), () -> {
            b.line("if (" + loop.counter() + " == Schedule.WAITING_TRIP) Optimizer.await();");
            contents.run();
        });
    }

    private static void overArray(Body b) {
        Type type = b.dice.pick(b.plan.arrays);
        Variable array = invariant(b, type);
        Loop loop = newLoop(b, array, false);
        String bound = b.dice.oneIn(4) ? String.valueOf(Inputs.LENGTH) : array + ".length";
        write(b, loop, upTo(loop.counter(), bound), () -> {
            b.declare(type.element, Role.FINAL, Places.element(b, array));
            Statements.some(b, 2);
        });
    }

    /** Each trip needs a reference to be non-null, or of its usual class. Late in the run it is not. */
    static void checking(Body b, Variable invariant) {
        // Any other statement may bring an exit of its own, whose state would hide what the guard's lacks.
        boolean isBare = b.dice.oneIn(2);
        around(b, () -> {
            if (!isBare && b.dice.oneIn(2)) Statements.one(b);
            if (b.dice.oneIn(5)) b.block("if (" + invariant + " != null)", () -> useInvariant(b, invariant));
            else useInvariant(b, invariant);
            if (!isBare) Statements.some(b, 2);
        });
    }

    static Variable invariant(Body b) {
        return invariant(b, b.dice.oneIn(4) ? b.dice.oneOf(FACE, OBJECT) : b.plan.reference());
    }

    /** Often a new input, since earlier code may have checked all the others. */
    private static Variable invariant(Body b, Type type) {
        if (b.isRoot && b.runs == 1 && b.allows(ANY) && b.dice.oneIn(2)) {
            b.spend(4);
            return b.declare(type, Role.INPUT, type.input);
        }
        Variable known = b.pick(v -> v.type() == type && v.isFinal());
        return known != null ? known : b.declare(type, Role.FINAL, Expressions.of(b, type, 1));
    }

    /** Uses a reference in a way that checks it. */
    static void useInvariant(Body b, Variable invariant) {
        Type type = invariant.type();
        List<Method> methods = b.plan.callable.stream().filter(method -> method.receiver() == type).toList();
        if (!methods.isEmpty() && (type == FACE || b.dice.oneIn(2))) {
            Method method = b.dice.pick(methods);
            Sums.add(b, method.result(), Calls.on(b, invariant.name(), method, 0));
            return;
        }
        Type field = b.plan.primitive();
        switch (type) {
            case ITEM -> Sums.add(b, field, invariant + "." + field.field);
            case OBJECT, FACE -> Sums.add(b, field, References.asItem(invariant) + "." + field.field);
            case STRING -> Sums.add(b, INT, invariant + ".length()");
            default -> Sums.add(b, type.element, Places.element(b, invariant));
        }
    }

    private static Loop newLoop(Body b, Variable array, boolean isLong) {
        return new Loop(b.newName("loop"), new Variable(b.newName("k"), INT, Role.COUNTER), array, isLong);
    }

    private static String upTo(Variable k, String bound) {
        return "for (int " + k + " = 0; " + k + " < " + bound + "; " + k + "++)";
    }

    /** Most loops keep their effects low, which leaves the optimiser something to hoist. */
    private static void write(Body b, Loop loop, String heading, Runnable contents) {
        b.block(loop.label() + ": " + heading, () -> {
            Shape.Effects effects = b.dice.oneOf(LOCALS, STORES, ANY);
            if (b.allows(effects)) b.effects = effects;
            b.runs *= loop.isLong() ? LONG_RUNS : SHORT_RUNS;
            b.loops.add(loop);
            b.reveal(loop.counter());
            b.spend(1);
            contents.run();
        });
    }
}
