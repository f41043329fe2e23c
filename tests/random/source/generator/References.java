package source.generator;

import static source.generator.Type.*;

import source.driver.Inputs;
import source.generator.Variable.Role;

/** Expressions of reference types. Null comes almost only from the driver, and from rare paths. */
final class References {
    static String of(Body b, Type type, int depth) {
        Variable variable = depth == 0 || b.dice.oneIn(2) ? Expressions.variable(b, type) : null;
        if (variable != null) return variable.name();
        return switch (type) {
            case ITEM -> depth == 0 ? "FIXED" : computedItem(b, depth - 1);
            case FACE -> "((Face) " + of(b, ITEM, depth) + ")";
            case OBJECT -> "((Object) " + of(b, b.dice.oneOf(ITEM, ITEM, STRING, INTS), depth) + ")";
            case STRING -> Literals.of(b.dice, STRING);
            default -> array(b, type, depth);
        };
    }

    /** Has no effects, so it may be repeated. */
    static String item(Body b) { return of(b, ITEM, 0); }

    /** An Item whose member is about to be used, which does not make it escape. */
    static String holder(Body b) {
        Variable variable = b.dice.oneIn(12) ? null : b.pick(v -> v.type() == ITEM);
        if (variable == null) return "FIXED";
        return variable.role() == Role.INPUT && b.dice.oneIn(5) ? variable + "." + link(b) : variable.name();
    }

    static String link(Body b) { return b.dice.oneOf("next", "next", "other"); }

    static String newItem(Body b, int depth) {
        return "new " + (b.dice.oneIn(4) ? "Second" : "Item") + "(" + Expressions.of(b, INT, depth) + ")";
    }

    /** The driver's Objects are Items until late in the run. Any other may never be one. */
    static String asItem(Variable object) {
        if (object.type() == OBJECT && object.role() == Role.INPUT) return "((Item) " + object + ")";
        return "(" + object + " instanceof Item ? (Item) " + object + " : FIXED)";
    }

    private static String computedItem(Body b, int depth) {
        Variable object = Expressions.variable(b, OBJECT);
        int choice = b.dice.below(5);
        if (choice == 0 && object != null) return asItem(object);
        if (choice == 1 && b.plan.arrays.contains(ITEMS)) return Places.element(b, ITEMS);
        if (choice >= 3) return newItem(b, depth);
        String linked = holder(b) + "." + link(b);
        return "(" + linked + " != null ? " + linked + " : " + item(b) + ")";
    }

    private static String array(Body b, Type type, int depth) {
        Variable input = b.pick(v -> v.type() == ITEM && v.role() == Role.INPUT);
        if (type == INTS && input != null && !b.dice.oneIn(3)) return input + ".ints";
        if (depth > 0 && b.dice.oneIn(3)) return of(b, type, 0) + ".clone()";
        if (type != ITEMS) return "(new " + type.element + "[" + Inputs.LENGTH + "])";
        return "(new Item[] {" + (item(b) + ", " + item(b) + ", ").repeat(Inputs.LENGTH / 2) + "})";
    }
}
