package source.generator;

import static source.generator.Shape.Effects.*;
import static source.generator.Type.*;

import java.util.List;
import source.generator.Variable.Role;

/** Exceptions, their handlers, and locks. */
final class Handlers {
    static final List<Shape> SHAPES = List.of(
        Shape.nesting(4, LOCALS, Handlers::attempt),
        Shape.nesting(2, ANY, Handlers::lock));

    /** The exception carries an object, which may have been confined until now. */
    static void raise(Body b, String condition) {
        b.rareBlock("if (" + condition + ")",
                    () -> b.line("throw new Support.Signal(" + Expressions.of(b, OBJECT, 0) + ");"));
    }

    private static void attempt(Body b) { attempt(b, () -> Statements.some(b, 2)); }

    /** Something is likely to throw after `contents`, between changes to a local that the handler reads. */
    private static void attempt(Body b, Runnable contents) {
        Variable progress = b.declare(INT, Role.FREE, Expressions.of(b, INT, 0));
        b.block("try", () -> {
            contents.run();
            b.line(progress + " += 3;");
            risk(b);
            b.line(progress + " *= 5;");
        });
        int form = b.dice.below(4);
        if (form > 0) handler(b, progress);
        if (form < 2) {
            b.block("finally", () -> {
                // The sum is lost if an exception goes on.
                b.line("Globals.i += " + progress + ";");
                Statements.some(b, 1);
            });
        }
    }

    private static void risk(Body b) {
        switch (b.dice.below(5)) {
            case 0 -> raise(b, Conditions.rare(b));
            case 1 -> raise(b, "(State.round & 7) == 1");
            case 2 -> Sums.add(b, INT, "SOME / (" + Conditions.rare(b) + " ? 0 : 1)");
            case 3 -> Branches.jump(b);
            default -> Sums.add(b, INT, References.holder(b) + ".i");
        }
    }

    private static void handler(Body b, Variable progress) {
        String name = b.newName("e");
        String caught = b.dice.oneOf("RuntimeException", "RuntimeException", "RuntimeException", "Support.Signal",
                                     "NullPointerException | ArithmeticException | IndexOutOfBoundsException");
        b.rareBlock("catch (" + caught + " " + name + ")", () -> {
            Sums.add(b, progress);
            if (b.runs == 1 && b.dice.oneIn(2)) b.line("Observer.caught(" + name + ");");
            Statements.some(b, 2);
        });
    }

    /** The object may be confined, or already locked, and the block may be left in any way. */
    private static void lock(Body b) {
        b.spend(2);
        Variable lock = b.declareHidden(ITEM, Role.FINAL, References.holder(b));
        Runnable locked = () -> b.block("synchronized (" + lock + ")", () -> {
            Statements.some(b, 2);
            if (b.dice.oneIn(2)) risk(b);
            if (b.dice.oneIn(4)) Sums.add(b, BOOLEAN, "Thread.holdsLock(" + lock + ")");
        });
        if (b.dice.oneIn(3)) attempt(b, locked);
        else locked.run();
        if (b.dice.oneIn(2)) Sums.add(b, BOOLEAN, "Thread.holdsLock(" + lock + ")");
    }
}
