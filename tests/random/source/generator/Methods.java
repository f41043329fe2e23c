package source.generator;

import static source.generator.Type.*;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import source.generator.Variable.Role;

/** Writes whole methods. */
final class Methods {
    /** A method, and its source. */
    record Written(Method method, String text) {}

    private static final int SMALL_BUDGET = 8, ROOT_BUDGET = 70, MAX_RECURSION = 5;

    private final Plan plan;
    private final Dice dice;

    Methods(Plan plan) {
        this.plan = plan;
        this.dice = plan.dice;
    }

    /** A signature for {@link #small}, whose cost says how large the body will be. */
    Method signature(String name, Type receiver) {
        List<Variable> parameters = new ArrayList<>();
        for (int i = dice.between(receiver == null ? 1 : 0, 3); i > 0; i--) add(parameters, plan.anyType(), Role.FREE);
        return new Method(name, receiver, receiver == null ? plan.anyType() : plan.primitive(), parameters,
                          dice.oneIn(2) ? Method.TINY_COST : SMALL_BUDGET);
    }

    /** One of the bodies of a method that is small enough to inline. */
    String small(Method method) {
        Body b = new Body(plan, method.result(), method.parameters(), method.cost(), false);
        // As an Item, it can be cast to and compared with any subclass.
        if (method.receiver() != null) b.reveal(new Variable("((Item) this)", ITEM, Role.FINAL));
        if (method.cost() == Method.TINY_COST) {
            b.line("return " + Expressions.of(b, method.result()) + ";");
        } else {
            Sums.declare(b);
            Statements.some(b, 2);
            finish(b);
        }
        String modifiers = (method.receiver() == null ? "static " : "public ") + (dice.oneIn(8) ? "synchronized " : "");
        return declaration(modifiers, method, b);
    }

    /** Its first parameter counts down. */
    Written recursive(String name) {
        List<Variable> parameters = new ArrayList<>();
        Variable depth = add(parameters, INT, Role.COUNT);
        for (int i = dice.between(1, 2); i > 0; i--) add(parameters, plan.anyType(), Role.FREE);
        Body b = new Body(plan, plan.number(), parameters, SMALL_BUDGET / 2, false);
        Sums.declare(b);
        if (dice.oneIn(2)) Statements.some(b, 1);
        b.block("if (" + depth + " > 0)", () -> Sums.add(b, b.result, name + "(" + depth + " - 1, "
            + Calls.arguments(b, parameters.subList(1, parameters.size()), 1) + ")"));
        Statements.some(b, 1);
        finish(b);
        Method method = new Method(name, null, b.result, parameters, (b.spent() + 1) * MAX_RECURSION / 2 + 1);
        return new Written(method, declaration("static ", method, b));
    }

    /** One that the driver calls. Its parameters come in pairs that may be aliases. */
    Written root(String name) {
        List<Variable> parameters = new ArrayList<>();
        add(parameters, INT, Role.COUNT);
        add(parameters, INT, Role.FREE);
        add(parameters, plan.primitive(), Role.FREE);
        for (Type type : List.of(ITEM, dice.oneIn(6) ? FACE : plan.reference())) {
            for (int i = dice.between(1, 2); i > 0; i--) add(parameters, type, dice.oneIn(5) ? Role.FREE : Role.INPUT);
        }
        Body b = new Body(plan, LONG, parameters, ROOT_BUDGET, true);
        Sums.declare(b);
        Statements.some(b, dice.oneOf(2, 4, 7));
        finish(b);
        Method method = new Method(name, null, LONG, parameters, b.spent());
        return new Written(method, declaration("static ", method, b));
    }

    private static Variable add(List<Variable> parameters, Type type, Role role) {
        parameters.add(new Variable("p" + parameters.size(), type, role));
        return parameters.get(parameters.size() - 1);
    }

    private void finish(Body b) {
        Stream<Variable> assignable = b.variables().stream().filter(variable -> variable.role() == Role.FREE);
        assignable.limit(3).filter(variable -> dice.oneIn(2)).forEach(variable -> Sums.add(b, variable));
        b.line("return " + Sums.result(b) + ";");
    }

    private static String declaration(String modifiers, Method method, Body b) {
        String parameters = method.parameters().stream().map(parameter -> parameter.type() + " " + parameter)
            .collect(Collectors.joining(", "));
        return modifiers + method.result() + " " + method.name() + "(" + parameters + ") {\n"
               + b.text().indent(4) + "}\n";
    }
}
