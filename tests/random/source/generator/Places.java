package source.generator;

import source.driver.Inputs;

/** Fields, statics and array elements: what can be both loaded and stored. */
final class Places {
    /** For a primitive type. */
    static String inMemory(Body b, Type type) {
        Variable array = b.dice.oneIn(3) ? b.pick(v -> v.type().element == type) : null;
        if (array != null) return element(b, array);
        if (b.dice.oneIn(8)) return "Globals." + type.field;
        boolean isVolatile = type == Type.INT && b.allows(Shape.Effects.ANY) && b.dice.oneIn(20);
        return References.holder(b) + "." + (isVolatile ? "shared" : type.field);
    }

    static String element(Body b, Type arrayType) { return References.of(b, arrayType, 0) + "[" + index(b) + "]"; }

    static String element(Body b, Variable array) {
        for (Body.Loop loop : b.loops) {
            if (array.equals(loop.array()) && !b.dice.oneIn(4)) return array + "[" + loop.counter() + "]";
        }
        return array + "[" + index(b) + "]";
    }

    /** Within the bounds of an array of the usual length, but on rare paths. */
    static String index(Body b) {
        Variable variable = b.dice.oneIn(2) ? Expressions.variable(b, Type.INT) : null;
        if (variable == null) return String.valueOf(b.dice.below(Inputs.LENGTH));
        return b.isRare && b.dice.oneIn(8) ? variable.name() : variable + " & " + (Inputs.LENGTH - 1);
    }
}
