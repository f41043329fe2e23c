package source.generator;

import static source.generator.Shape.Effects.*;
import static source.generator.Type.*;

import java.util.ArrayList;
import java.util.List;
import source.generator.Variable.Role;

/** New objects that escape late or only on some paths, where optimised code or an exit has to build them. */
final class Escapes {
    static final List<Shape> SHAPES = List.of(
        Shape.simple(2, LOCALS, Escapes::confined),
        Shape.nesting(5, LOCALS, Escapes::group));

    private static Variable confined(Body b) {
        b.spend(2);
        Variable item = b.declare(ITEM, Role.CONFINED, References.newItem(b, 1));
        for (int i = b.dice.below(3); i > 0; i--) change(b, item);
        return item;
    }

    private static void change(Body b, Variable item) {
        Type type = b.dice.oneIn(3) ? b.dice.pick(PRIMITIVES) : b.plan.primitive();
        Statements.assign(b, item + "." + type.field, type);
    }

    /** Objects that hold one another, perhaps in a cycle. They change, may escape, and are read again. */
    private static void group(Body b) {
        List<Variable> items = new ArrayList<>(List.of(confined(b)));
        for (int i = b.dice.below(3); i > 0; i--) {
            Variable inner = b.dice.pick(items), outer = confined(b);
            b.line(outer + ".next = " + inner + ";");
            if (b.dice.oneIn(3)) b.line(outer + ".other = " + b.dice.pick(items) + ";");
            items.add(outer);
        }
        if (b.dice.oneIn(5)) b.line(items.get(0) + ".next = " + b.dice.pick(items) + ";");
        Runnable life = () -> {
            if (b.dice.oneIn(2)) change(b, b.dice.pick(items));
            else b.block("if (" + Conditions.even(b) + ")", () -> change(b, b.dice.pick(items)));
            if (b.dice.oneIn(2)) Statements.one(b);
            if (b.allows(ANY) && b.dice.oneIn(3)) Calls.litter(b);
            String condition = b.dice.oneIn(3) ? Conditions.even(b) : Conditions.rare(b);
            b.rareBlock("if (" + condition + ")", () -> escape(b, b.dice.pick(items)));
            change(b, b.dice.pick(items));
        };
        if (b.dice.oneIn(2)) Loops.around(b, life);
        else life.run();
        if (b.dice.oneIn(2)) Sums.add(b, ITEM, items.get(items.size() - 1) + ".next");
        if (b.dice.oneIn(4)) b.line("Observer.observe(" + b.dice.pick(items) + ");");
    }

    private static void escape(Body b, Variable item) {
        switch (b.dice.below(6)) {
            case 0 -> b.line("Observer.observe(" + item + ");");
            case 1 -> b.line(References.holder(b) + "." + References.link(b) + " = " + item + ";");
            case 2 -> b.line("throw new Support.Signal(" + item + ");");
            case 3 -> Statements.some(b, 2);
            default -> b.line("Globals.any = " + item + ";");
        }
    }
}
