package source.generator;

import static source.generator.Shape.Effects.*;
import static source.generator.Type.*;

import java.util.List;
import source.driver.Schedule;
import source.generator.Variable.Role;

/** Ifs, switches and jumps, many of them on paths that open only once the code is hot. */
final class Branches {
    static final List<Shape> SHAPES = List.of(
        Shape.nesting(4, LOCALS, Branches::common),
        Shape.nesting(4, LOCALS, Branches::rare),
        Shape.nesting(2, LOCALS, Branches::cases),
        Shape.simple(3, LOCALS, Branches::jump),
        Shape.simple(2, LOCALS, Branches::lateReceiver),
        Shape.simple(2, ANY, Branches::unforeseenReceiver));

    private static void common(Body b) {
        b.block("if (" + Conditions.common(b, 1) + ")", () -> Statements.some(b, 2));
        if (b.dice.oneIn(2)) b.block("else", () -> Statements.some(b, 2));
    }

    private static void rare(Body b) {
        b.rareBlock("if (" + Conditions.rare(b) + ")", () -> Statements.some(b, 2));
        if (b.dice.oneIn(4)) b.block("else", () -> Statements.some(b, 2));
    }

    /** Dense or sparse, with cases that fall through. The key may be a constant to the VM, or change late. */
    private static void cases(Body b) {
        int stride = b.dice.oneOf(1, 1, 1000), first = b.dice.between(-1, 1);
        String key = switch (b.dice.below(5)) {
            case 0 -> "State.phase / 3";
            case 1 -> b.dice.oneOf("ZERO", "ONE");
            default -> Expressions.of(b, INT, 1) + " & 3";
        };
        b.block("switch ((" + key + ") * " + stride + ")", () -> {
            int count = b.dice.between(2, 4);
            for (int i = 0; i < count; i++) {
                boolean isDefault = i == count - 1 && b.dice.oneIn(2);
                b.block(isDefault ? "default:" : "case " + (first + i) * stride + ":", () -> {
                    Statements.some(b, 1);
                    if (!b.dice.oneIn(4)) b.line("break;");
                });
            }
        });
    }

    /** Leaves by break, continue, return or throw. */
    static void jump(Body b) {
        if (!b.loops.isEmpty() && !b.dice.oneIn(3)) {
            Body.Loop loop = b.dice.pick(b.loops);
            String condition = loop.isLong() || b.dice.oneIn(2) ? Conditions.rare(b) : Conditions.common(b, 0);
            b.line("if (" + condition + ") " + b.dice.oneOf("break ", "continue ") + loop.label() + ";");
        } else if (b.dice.oneIn(2)) {
            b.rareBlock("if (" + Conditions.rare(b) + ")", () -> b.line("return " + Sums.result(b) + ";"));
        } else {
            Handlers.raise(b, Conditions.rare(b));
        }
    }

    /** May load a class that overrides what the running code has inlined. */
    private static void lateReceiver(Body b) {
        Variable found = b.pick(v -> v.type() == ITEM && v.role() == Role.FREE);
        Variable item = found != null ? found : b.declare(ITEM, Role.FREE, References.item(b));
        b.line("if (State.phase >= Schedule.FIRST_LATE_PHASE && " + Conditions.rare(b) + ") " + item + " = (Item) make("
               + b.dice.between(2, 3) + ");");
        Loops.useInvariant(b, item);
    }

    /** The same with no branch here to prune: the class loads in a call, which returns into optimised code. */
    private static void unforeseenReceiver(Body b) {
        b.spend(3);
        int round = Schedule.FIRST_LATE_PHASE * Schedule.ROUNDS_IN_A_PHASE + b.dice.below(Schedule.ROUNDS_IN_A_PHASE);
        String kind = "Math.min(State.round / " + round + ", 1) * " + b.dice.between(2, 3);
        Loops.useInvariant(b, b.declare(ITEM, Role.FINAL, "(Item) makeOutOfLine(3, " + kind + ")"));
    }
}
