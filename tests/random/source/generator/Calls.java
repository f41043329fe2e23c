package source.generator;

import static source.generator.Shape.Effects.*;
import static source.generator.Type.*;

import java.util.List;
import java.util.stream.Collectors;
import source.generator.Variable.Role;

/** Calls of generated methods and lambdas, and calls that allocate. */
final class Calls {
    static final List<Shape> SHAPES = List.of(
        Shape.simple(6, LOCALS, Calls::call),
        Shape.simple(1, ANY, Calls::lambda),
        Shape.simple(4, ANY, Calls::litter));

    /** A call with a result of that type, or null if none fits here. */
    static String returning(Body b, Type type, int depth) {
        List<Method> methods = affordable(b).stream().filter(method -> method.result() == type).toList();
        return methods.isEmpty() ? null : call(b, b.dice.pick(methods), depth);
    }

    private static List<Method> affordable(Body b) {
        return b.plan.callable.stream()
            .filter(method -> b.affords(method.cost()) && (b.allows(ANY) || method.cost() <= Method.TINY_COST))
            .toList();
    }

    private static String call(Body b, Method method, int depth) {
        Type type = method.receiver();
        String receiver = type == null ? "Main" : type == ITEM ? References.holder(b) : References.of(b, type, 0);
        return on(b, receiver, method, depth);
    }

    static String on(Body b, String receiver, Method method, int depth) {
        b.spend(method.cost());
        return receiver + "." + method.name() + "(" + arguments(b, method.parameters(), depth) + ")";
    }

    static String arguments(Body b, List<Variable> parameters, int depth) {
        return parameters.stream()
            .map(each -> each.role() == Role.COUNT ? Loops.count(b) : Expressions.of(b, each.type(), depth))
            .collect(Collectors.joining(", "));
    }

    private static void call(Body b) {
        List<Method> methods = affordable(b);
        if (methods.isEmpty()) return;
        Method method = b.dice.pick(methods);
        b.declare(method.result(), Role.FREE, call(b, method, b.dice.below(2)));
    }

    /** Captures what is final here, confined objects too. */
    private static void lambda(Body b) {
        Variable parameter = new Variable(b.newName("x"), INT, Role.FINAL);
        StringBuilder value = new StringBuilder();
        b.within(() -> {
            b.hide(variable -> !variable.isFinal());
            b.loops.clear();
            b.reveal(parameter);
            value.append(parameter + " -> " + parameter + " + " + Expressions.of(b, INT, 1));
        });
        Variable face = b.declare(FACE, Role.FINAL, value.toString());
        Sums.add(b, INT, face + ".apply(" + Expressions.of(b, INT, 0) + ")");
    }

    /** In a small heap, collections start here. */
    static void litter(Body b) {
        b.spend(3);
        String number = Expressions.of(b, INT, 0);
        Sums.add(b, INT, "Support.litter(" + b.dice.below(4) + ", " + number + ", State.round << 12, (int) sum, "
                         + Expressions.of(b, INT, 0) + ")");
    }
}
