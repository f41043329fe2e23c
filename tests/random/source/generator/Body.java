package source.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import source.generator.Shape.Effects;
import source.generator.Variable.Role;

/** The text of a method that is being written, and what holds at its end: the scope, the loops and the budget. */
final class Body {
    private static final int MAX_NESTING = 4;

    /** A loop around the present place. `array` is the one whose indexes the counter runs over, or null. */
    record Loop(String label, Variable counter, Variable array, boolean isLong) {}

    final Plan plan;
    final Dice dice;
    final Type result;
    /** Whether the driver calls the method. Only such a method takes inputs, and has long loops. */
    final boolean isRoot;
    private final StringBuilder text = new StringBuilder();
    private final int budget;
    private int spent, names;

    // A block may change the rest, and its end restores them.
    private List<Variable> scope;
    List<Loop> loops = new ArrayList<>();
    Effects effects = Effects.ANY;
    /** About how often the present place runs in one call. */
    int runs = 1;
    /** Whether the present place runs seldom or never while the program warms up. */
    boolean isRare;
    private int nesting;

    Body(Plan plan, Type result, List<Variable> parameters, int budget, boolean isRoot) {
        this.plan = plan;
        this.dice = plan.dice;
        this.result = result;
        this.scope = new ArrayList<>(parameters);
        this.budget = budget;
        this.isRoot = isRoot;
    }

    // Text

    void line(String line) { text.append("    ".repeat(nesting)).append(line).append('\n'); }

    String text() { return text.toString(); }

    void block(String heading, Runnable contents) {
        line(heading + " {");
        nesting++;
        within(contents);
        nesting--;
        line("}");
    }

    /** Runs `contents`, and then undoes its changes to what holds at the present place. */
    void within(Runnable contents) {
        List<Variable> outerScope = scope;
        List<Loop> outerLoops = loops;
        Effects outerEffects = effects;
        int outerRuns = runs;
        boolean wasRare = isRare;
        scope = new ArrayList<>(scope);
        loops = new ArrayList<>(loops);
        contents.run();
        scope = outerScope;
        loops = outerLoops;
        effects = outerEffects;
        runs = outerRuns;
        isRare = wasRare;
    }

    /** A block that the optimiser will mostly have left out, so it may do anything. */
    void rareBlock(String heading, Runnable contents) {
        block(heading, () -> {
            isRare = true;
            effects = Effects.ANY;
            runs = (runs + 3) / 4;
            contents.run();
        });
    }

    // Variables

    String newName(String prefix) { return prefix + names++; }

    /** Declares a local that no other statement will know of. */
    Variable declareHidden(Type type, Role role, String value) {
        Variable variable = new Variable(newName("v"), type, role);
        line(type + " " + variable + " = " + value + ";");
        return variable;
    }

    Variable declare(Type type, Role role, String value) { return reveal(declareHidden(type, role, value)); }

    Variable reveal(Variable variable) {
        scope.add(variable);
        return variable;
    }

    void hide(Predicate<Variable> unwanted) { scope.removeIf(unwanted); }

    /** Oldest first. */
    List<Variable> variables() { return List.copyOf(scope); }

    /** One of the variables that qualify, more often a recent one, or null. */
    Variable pick(Predicate<Variable> qualifies) {
        List<Variable> found = scope.stream().filter(qualifies).toList();
        return found.isEmpty() ? null : found.get(Math.max(dice.below(found.size()), dice.below(found.size())));
    }

    // Limits

    /** The unit is one plain statement. */
    void spend(int cost) { spent += cost * runs; }

    int spent() { return spent; }

    boolean affords(int cost) { return spent + cost * runs <= budget; }

    boolean allows(Effects wanted) { return wanted.compareTo(effects) <= 0; }

    boolean mayNest() { return nesting < MAX_NESTING && affords(3); }
}
