package source.generator;

import static source.generator.Shape.Effects.*;
import static source.generator.Type.*;

import java.util.List;
import java.util.function.Supplier;
import source.generator.Variable.Role;

/** Stores to memory, and loads that may or may not see them. */
final class Stores {
    static final List<Shape> SHAPES = List.of(
        Shape.simple(5, STORES, Stores::primitive),
        Shape.simple(2, STORES, Stores::reference),
        Shape.simple(4, STORES, Stores::aliasedFields),
        Shape.simple(3, STORES, Stores::aliasedElements),
        Shape.simple(1, ANY, Stores::bulk));

    private static void primitive(Body b) {
        Type type = b.plan.primitive();
        Statements.assign(b, Places.inMemory(b, type), type);
    }

    private static void reference(Body b) {
        if (b.dice.oneIn(3)) Statements.assign(b, b.dice.oneOf("Globals", References.holder(b)) + ".any", OBJECT);
        else Statements.assign(b, References.holder(b) + "." + References.link(b), ITEM);
    }

    private static void aliasedFields(Body b) {
        Type type = b.plan.primitive();
        aliased(b, type, () -> References.holder(b) + "." + type.field);
    }

    private static void aliasedElements(Body b) {
        Type type = b.dice.pick(b.plan.arrays);
        aliased(b, type.element, () -> Places.element(b, type));
    }

    /** Loads or stores one place, perhaps stores to another that may be the same, and loads the first again. */
    private static void aliased(Body b, Type type, Supplier<String> places) {
        b.spend(2);
        String first = places.get();
        if (b.dice.oneIn(2)) Statements.assign(b, first, type);
        else b.declare(type, Role.FINAL, first);
        Runnable store = () -> Statements.assign(b, places.get(), type);
        switch (b.dice.below(b.mayNest() ? 5 : 3)) {
            case 0 -> store.run();
            case 1 -> b.block("if (" + Conditions.even(b) + ")", store);
            case 2 -> {
                Runnable load = () -> Sums.add(b, type, first);
                boolean storesFirst = b.dice.oneIn(2);
                b.block("if (" + Conditions.even(b) + ")", storesFirst ? store : load);
                b.block("else", storesFirst ? load : store);
            }
            case 3 -> Loops.around(b, store);
            default -> Statements.one(b);
        }
        Sums.add(b, type, first);
    }

    /** The library changes an array between two loads. */
    private static void bulk(Body b) {
        b.spend(3);
        Type type = b.dice.pick(b.plan.arrays);
        String array = b.declare(type, Role.FINAL, Expressions.of(b, type, 1)).name(), element = array + "[1]";
        Sums.add(b, type.element, element);
        b.line(b.dice.oneIn(2) ? "java.util.Arrays.fill(" + array + ", " + Expressions.of(b, type.element, 0) + ");"
                               : "System.arraycopy(" + Expressions.of(b, type, 0) + ", 0, " + array + ", 1, 2);");
        Sums.add(b, type.element, element);
    }
}
