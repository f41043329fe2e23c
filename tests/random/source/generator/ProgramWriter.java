package source.generator;

import static source.generator.Type.*;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import source.driver.Program;
import source.generator.Variable.Role;

/**
 * Writes the program of one seed: the class Main in the package seedN.
 *
 * <p>Item and its subclass Second load with it. Late and Later are named only where an Object is wanted, so that not
 * even the verifier loads them before they are made. Until then some of Item's methods are not overridden.
 */
final class ProgramWriter {
    private static final int LEAVES = 2, VIRTUALS = 2, HELPERS = 2;
    private static final Method APPLY =
        new Method("apply", FACE, INT, List.of(new Variable("x", INT, Role.FINAL)), Method.TINY_COST);
    private static final String TEMPLATE = """
        package seed%d;

        import driver.State;
        import source.driver.*;

        public final class Main implements Program {
            static final int ZERO = Support.opaque(0), ONE = Support.opaque(1), SOME = Support.opaque(%d);
            static final boolean ON = ONE > 0, OFF = ONE < 0;
            static final Item FIXED = new Item(SOME);

            interface Face { int apply(int x); }

            public Cell newItem(int kind) { return (Item) make(kind); }
            public Cell[] newItems(int length) { return new Item[length]; }
            public Cell constantItem() { return FIXED; }

            static Object make(int kind) {
                if (kind == 0) return new Item(1);
                if (kind == 1) return new Second(2);
                if (kind == 2) return new Late(3);
                return new Later(4);
            }

            // Deeper than the optimiser inlines a recursion.
            static Object makeOutOfLine(int depth, int kind) {
                return depth > 0 ? makeOutOfLine(depth - 1, kind) : make(kind);
            }

            static Face face() {
                int kind = Inputs.kind(), round = State.round;
                return kind == 0 ? x -> x * SOME + round : kind == 1 ? Math::abs : (Item) Inputs.item();
            }

            static void ignore(double value) {}
            static void ignore(boolean value) {}
            static void ignore(Object value) {}

        %s}
        """;
    private static final String ITEM_MEMBERS = """
        Item next, other;

        public Cell next() { return next; }
        public Cell other() { return other; }
        public void link(Cell next, Cell other) { this.next = (Item) next; this.other = (Item) other; }
        """;

    private final Plan plan;
    private final Methods methods;
    private final List<String> members = new ArrayList<>();

    private ProgramWriter(long seed) {
        plan = new Plan(seed);
        methods = new Methods(plan);
    }

    static String write(long seed) {
        ProgramWriter writer = new ProgramWriter(seed);
        writer.helpers("leaf", LEAVES);
        writer.classes();
        writer.helpers("helper", HELPERS);
        writer.recursive();
        writer.roots();
        return TEMPLATE.formatted(seed, writer.plan.dice.between(2, 300), String.join("\n", writer.members).indent(4));
    }

    private void helpers(String prefix, int count) {
        for (int i = 0; i < count; i++) {
            Method method = methods.signature(prefix + i, null);
            members.add(methods.small(method));
            plan.callable.add(method);
        }
    }

    private void recursive() {
        Methods.Written written = methods.recursive("recurse");
        members.add(written.text());
        plan.callable.add(written.method());
    }

    private void classes() {
        List<Method> virtuals = new ArrayList<>(List.of(APPLY));
        for (int i = 0; i < VIRTUALS; i++) virtuals.add(methods.signature("virtual" + i, ITEM));
        Type field = plan.number();
        itemClass("Item", "Cell implements Face", "this." + field.field + " = (" + field + ") (i = x);", ITEM_MEMBERS,
                  virtuals);
        itemClass("Second", "Item", "super(x); extra = x + 1;", "int extra;\n", someOf(virtuals, 3));
        itemClass("Late", "Item", "super(x);", "", someOf(virtuals, 2));
        itemClass("Later", plan.dice.oneOf("Item", "Second", "Late"), "super(x);", "", virtuals);
        plan.callable.addAll(virtuals);
    }

    private List<Method> someOf(List<Method> virtuals, int oneIn) {
        return virtuals.stream().filter(method -> plan.dice.oneIn(oneIn)).toList();
    }

    private void itemClass(String name, String parent, String constructor, String fixedMembers, List<Method> virtuals) {
        String body = fixedMembers + name + "(int x) { " + constructor + " }\n"
                      + virtuals.stream().map(methods::small).collect(Collectors.joining());
        members.add("static class " + name + " extends " + parent + " {\n" + body.indent(4) + "}\n");
    }

    private void roots() {
        StringBuilder cases = new StringBuilder();
        for (int i = 0; i < Program.METHODS; i++) {
            Methods.Written written = methods.root("m" + i);
            members.add(written.text());
            String inputs = written.method().parameters().stream()
                .map(parameter -> parameter.role() == Role.COUNT ? "Inputs.count()" : parameter.type().input)
                .collect(Collectors.joining(", "));
            cases.append("    if (method == " + i + ") return m" + i + "(" + inputs + ");\n");
        }
        members.add("public long call(int method) {\n" + cases + "    throw new AssertionError(method);\n}\n");
    }
}
