package source.generator;

import java.util.ArrayList;
import java.util.List;

/**
 * What all methods of one program share. Each program favours a few types and shapes of its own, so that they meet
 * one another far more often than they would in an even mix.
 */
final class Plan {
    final Dice dice;
    final List<Type> primitives, arrays;
    /** With the program's own weights. */
    final List<Shape> shapes = new ArrayList<>();
    final List<Method> callable = new ArrayList<>();

    Plan(long seed) {
        dice = new Dice(seed);
        primitives = List.of(Type.INT, Type.INT, Type.INT, Type.LONG, dice.pick(Type.PRIMITIVES),
                             dice.pick(Type.PRIMITIVES));
        arrays = List.of(Type.INTS, dice.pick(Type.ARRAYS));
        for (Shape shape : Statements.SHAPES) shapes.add(shape.times(dice.oneOf(1, 1, 2, 2, 3, 8)));
    }

    Type primitive() { return dice.pick(primitives); }

    Type number() {
        Type type = primitive();
        return type == Type.BOOLEAN ? Type.INT : type;
    }

    Type reference() {
        return dice.oneIn(3) ? dice.pick(arrays) : dice.oneIn(3) ? dice.oneOf(Type.OBJECT, Type.STRING) : Type.ITEM;
    }

    Type anyType() { return dice.oneIn(3) ? reference() : primitive(); }
}
