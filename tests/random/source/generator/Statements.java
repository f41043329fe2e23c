package source.generator;

import static source.generator.Shape.Effects.*;

import java.util.List;
import java.util.stream.Stream;
import source.generator.Variable.Role;

/** Chooses statements, and writes the plainest ones. A new family of shapes is a class that is listed here. */
final class Statements {
    private static final List<Shape> PLAIN = List.of(
        Shape.simple(6, LOCALS, Statements::declaration),
        Shape.simple(6, LOCALS, Statements::assignment),
        Shape.simple(1, LOCALS, Statements::swap),
        Shape.simple(5, LOCALS, Statements::use));

    static final List<Shape> SHAPES = Stream.of(PLAIN, Stores.SHAPES, Calls.SHAPES, Branches.SHAPES, Loops.SHAPES,
                                                Handlers.SHAPES, Escapes.SHAPES, FoldedLocals.SHAPES,
                                                ArrayLoops.SHAPES, Ranges.SHAPES)
        .flatMap(List::stream).toList();

    /** Writes one statement, and up to `most` while the budget lasts. Most locals that they declare are then used. */
    static void some(Body b, int most) {
        int known = b.variables().size();
        int count = b.dice.between((most + 1) / 2, most);
        for (int i = 0; i < count && (i == 0 || b.affords(1)); i++) one(b);
        List<Variable> variables = b.variables();
        for (Variable variable : variables.subList(known, variables.size())) {
            if (!b.dice.oneIn(4)) Sums.add(b, variable);
        }
    }

    static void one(Body b) {
        List<Shape> shapes = b.plan.shapes.stream()
            .filter(shape -> b.allows(shape.effects()) && (!shape.nests() || b.mayNest())).toList();
        b.spend(1);
        b.dice.weighted(shapes, Shape::weight).writer().accept(b);
    }

    private static void declaration(Body b) {
        Type type = b.plan.anyType();
        b.declare(type, b.dice.oneIn(4) ? Role.FINAL : Role.FREE, Expressions.of(b, type));
    }

    private static void assignment(Body b) {
        Variable variable = b.pick(v -> v.role() == Role.FREE);
        if (variable == null) declaration(b);
        else assign(b, variable.name(), variable.type());
    }

    /** A compound assignment narrows its result without a cast. */
    static void assign(Body b, String place, Type type) {
        if (!type.isPrimitive() && b.isRare && b.dice.oneIn(6)) {
            b.line(place + " = null;");
        } else if (!type.isPrimitive() || type == Type.BOOLEAN || b.dice.oneIn(2)) {
            b.line(place + " = " + Expressions.of(b, type) + ";");
        } else if (b.dice.oneIn(4)) {
            b.line(place + b.dice.oneOf("++;", "--;"));
        } else {
            b.line(place + b.dice.oneOf(" += ", " -= ", " *= ") + Expressions.of(b, b.plan.number()) + ";");
        }
    }

    /** In a loop, this gives phis that depend on one another. */
    private static void swap(Body b) {
        Variable first = b.pick(v -> v.role() == Role.FREE);
        Variable second = first == null ? null
                                        : b.pick(v -> v.role() == Role.FREE && v.type() == first.type() && v != first);
        if (second == null) return;
        Variable old = b.declareHidden(first.type(), Role.FINAL, first.name());
        b.line(first + " = " + second + ";");
        b.line(second + " = " + old + ";");
    }

    private static void use(Body b) {
        Type type = b.plan.primitive();
        Sums.add(b, type, Expressions.of(b, type));
    }
}
