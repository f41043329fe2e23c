package generator;

import static generator.Universe.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import generator.Body.Local;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/** Statements that hold other statements. Every loop counts in a local that its body cannot change. */
final class Flow {
    private static final List<String> CAUGHT = Stream.of("RuntimeException", "RuntimeException", "RuntimeException",
            "ArithmeticException", "NullPointerException", "IndexOutOfBoundsException", "ClassCastException",
            "ArrayIndexOutOfBoundsException", "NegativeArraySizeException", "ArrayStoreException",
            "IllegalStateException").map("java/lang/"::concat).toList();

    private final Body body;
    private final Universe universe;
    private final Expressions expressions;
    private final Statements statements;

    Flow(Body body) {
        this.body = body;
        universe = body.universe;
        expressions = body.expressions;
        statements = body.statements;
    }

    void construct(int depth) {
        boolean loops = body.context.mayLoop && body.affords(24), guards = body.context.stackIsEmpty;
        body.scope(() -> {
            int choice = universe.below(26);
            if (choice < 3 && loops) countedLoop(depth);
            else if (choice == 3 && loops) arrayLoop(depth);
            else if (choice == 4 && loops) tangle(depth);
            else if (choice >= 5 && choice < 9 && guards) tryCatch(depth);
            else if (choice == 9 && guards) tryFinally(depth);
            else if (choice == 10 && guards) synchronize(depth);
            else if (choice == 11 && guards && body.old) tryFinally(depth);
            else unrestricted(depth);
        });
    }

    private void unrestricted(int depth) {
        switch (universe.below(20)) {
            case 0, 1, 2 -> switchStatement(depth);
            case 3, 4, 5 -> leaveEarly();
            case 6, 7 -> statements.localObject(depth);
            case 8, 9 -> {
                statements.declare(universe.valueType(), 2);
                statements.block(depth);
                statements.observeLocals();
            }
            case 10 -> statements.copyArray();
            case 11 -> {
                if (universe.oneIn(2)) new Calls(body).recurse(0);
                else overlapMonitors();
            }
            case 12, 13, 14 -> {
                Label skip = new Label();
                expressions.condition(skip, 1);
                statements.block(depth);
                body.place(skip);
            }
            default -> body.either(label -> expressions.condition(label, 1), () -> statements.block(depth),
                    () -> statements.block(depth));
        }
    }

    /** A conditional break, continue, return or throw. */
    private void leaveEarly() {
        Label stay = new Label();
        if (!body.context.exits.isEmpty() && !universe.oneIn(4)) {
            expressions.condition(universe.pick(body.context.exits), 1);
            return;
        }
        if (body.context.catching) expressions.condition(stay, 1);
        else if (universe.oneIn(2)) expressions.late(stay);
        else expressions.rarely(stay);
        if (body.context.mayReturn && !(body.context.catching && universe.oneIn(2)) && !universe.oneIn(4)) {
            body.aboveStack(() -> statements.leave(1));
        } else {
            String exception = universe.pick(CAUGHT);
            body.out.visitTypeInsn(NEW, exception);
            body.op(DUP);
            body.newLine();
            body.out.visitMethodInsn(INVOKESPECIAL, exception, "<init>", "()V", false);
            body.op(ATHROW);
        }
        body.place(stay);
    }

    private Local counter(Runnable initialValue) {
        initialValue.run();
        Local counter = body.declare(INT_TYPE, false);
        body.store(counter);
        return counter;
    }

    /** Repeats `content` while `counter`, moving by `step`, compares with `limit` as `whileOpcode` says. */
    private void loop(Local counter, int step, Runnable limit, int whileOpcode, int weight, Runnable content) {
        Label top = new Label(), next = new Label(), test = new Label(), end = new Label();
        boolean testsFirst = universe.oneIn(2);
        if (!testsFirst) body.jump(GOTO, test);
        body.place(top);
        if (testsFirst) {
            body.load(counter);
            limit.run();
            // Conditions come in pairs, each beside its opposite.
            body.jump(IF_ICMPEQ + (whileOpcode - IF_ICMPEQ ^ 1), end);
        }
        body.scope(inner -> {
            inner.weight *= weight;
            inner.exits = Stream.concat(inner.exits.stream(), Stream.of(next, next, end)).toList();
        }, content);
        body.place(next);
        body.out.visitIincInsn(counter.slot(), step);
        body.place(test);
        if (testsFirst) {
            body.jump(GOTO, top);
        } else {
            body.load(counter);
            limit.run();
            body.jump(whileOpcode, top);
        }
        body.place(end);
    }

    private void countedLoop(int depth) {
        int trips = 1 + universe.below(4), step = universe.pick(1, 1, 1, -1, 2, -3, 300);
        // The last start makes the counter wrap around, which only a test for inequality survives.
        int start = universe.pick(0, 0, 1, -2, 32766, Integer.MAX_VALUE - 1), end = start + trips * step;
        boolean wraps = end > start != step > 0;
        int opcode = wraps || universe.oneIn(4) ? IF_ICMPNE : step > 0 ? IF_ICMPLT : IF_ICMPGT;
        loop(counter(() -> body.push(start)), step, () -> body.push(end), opcode, trips, () -> statements.block(depth));
    }

    /** The shape whose bounds checks a decoder may drop, and near misses of it. */
    private void arrayLoop(int depth) {
        Local array = statements.declare(universe.pick(ARRAYS), 1);
        Local index = counter(() -> body.push(body.risky() ? -1 : 0));
        Runnable length = () -> {
            body.load(array);
            body.newLine();
            body.op(ARRAYLENGTH);
        };
        loop(index, 1, length, body.risky() ? IF_ICMPLE : IF_ICMPLT, 5, () -> {
            if (universe.oneIn(2)) statements.statement(depth);
            body.load(array);
            body.load(index);
            statements.storeElementOf(array.type(), 1);
        });
    }

    /** A loop that in some rounds runs long enough to be decoded again while it runs. */
    void longLoop(int depth) {
        body.scope(() -> {
            Runnable loop = () -> loop(counter(() -> body.push(0)), 1, () -> body.readState("trips"), IF_ICMPLT, 2,
                    () -> statements.block(depth));
            if (universe.oneIn(2)) {
                loop.run();
                return;
            }
            Type below = universe.valueType();
            expressions.value(below, 1);
            body.aboveStack(loop);
            body.observe(below);
        });
    }

    /** Irreducible flow: blocks that may each be entered first, and that jump to one another. */
    private void tangle(int depth) {
        Local fuel = counter(() -> body.push(3 + universe.below(4)));
        List<Label> blocks = labels(2 + universe.below(3));
        Label end = new Label();
        dispatch(blocks, blocks.get(0));
        body.scope(inner -> inner.weight *= 2, () -> {
            for (Label block : blocks) {
                body.place(block);
                body.out.visitIincInsn(fuel.slot(), -1);
                body.load(fuel);
                body.jump(IFLT, end);
                statements.statement(depth);
                if (universe.oneIn(4)) dispatch(blocks, end);
                else expressions.condition(universe.pick(blocks), 1);
            }
        });
        body.place(end);
    }

    private static List<Label> labels(int count) { return Stream.generate(Label::new).limit(count).toList(); }

    /** Jumps to one of the labels, by either kind of switch. */
    private void dispatch(List<Label> targets, Label otherwise) {
        int count = targets.size() + universe.below(3);
        Label[] cases = IntStream.range(0, count)
                .mapToObj(i -> i < targets.size() ? targets.get(i) : universe.pick(targets)).toArray(Label[]::new);
        expressions.value(INT_TYPE, 1);
        if (universe.oneIn(2)) {
            int low = universe.pick(0, 0, 1, -2, Integer.MIN_VALUE, Integer.MAX_VALUE - count + 1);
            if (!universe.oneIn(3)) {
                body.push(7);
                body.op(IAND);
                body.push(low - 1);
                body.op(IADD);
            }
            body.out.visitTableSwitchInsn(low, low + count - 1, otherwise, cases);
        } else {
            int[] keys = IntStream.generate(() -> universe.oneIn(3) ? universe.pick(driver.State.EDGE_INTS)
                    : universe.below(10) - 3).distinct().limit(count).sorted().toArray();
            body.out.visitLookupSwitchInsn(otherwise, keys, cases);
        }
    }

    private void switchStatement(int depth) {
        List<Label> cases = labels(1 + universe.below(4));
        Label end = new Label();
        dispatch(cases, universe.oneIn(2) ? end : universe.pick(cases));
        for (Label label : cases) {
            body.place(label);
            statements.statement(depth);
            if (!universe.oneIn(3)) body.jump(GOTO, end);
        }
        body.place(end);
    }

    private void tryCatch(int depth) {
        Label start = body.here(), done = new Label();
        body.scope(inner -> inner.catching = true, () -> statements.block(depth));
        Label end = body.here();
        for (int handlers = 1 + universe.below(2); handlers > 0; handlers--) {
            body.jump(GOTO, done);
            boolean catchesAll = handlers == 1 && !universe.oneIn(4);
            body.out.visitTryCatchBlock(start, end, body.here(), catchesAll ? CAUGHT.get(0) : universe.pick(CAUGHT));
            if (universe.oneIn(4)) body.op(POP);
            else body.callStatic(STATE, "caught", "(Ljava/lang/Throwable;)V");
            int cost = body.cost;
            statements.observeLocals();
            // Handlers seldom run.
            body.cost = cost;
            if (universe.oneIn(2)) statements.statement(depth);
        }
        body.place(done);
    }

    /** Runs `cleanUp` after `guarded`, however that ends. */
    private void always(Runnable guarded, Runnable cleanUp) {
        Local thrown = body.reserve(ANY);
        Label start = body.here(), done = new Label();
        body.scope(Flow::confine, guarded);
        Label end = body.here();
        cleanUp.run();
        body.jump(GOTO, done);
        body.out.visitTryCatchBlock(start, end, body.here(), null);
        body.store(thrown);
        cleanUp.run();
        body.load(thrown);
        body.op(ATHROW);
        body.place(done);
    }

    private static void confine(Body.Context context) {
        context.exits = List.of();
        context.mayReturn = false;
    }

    private void tryFinally(int depth) {
        if (!body.old) {
            always(() -> statements.block(depth), () -> statements.block(depth - 1));
            return;
        }
        Label subroutine = new Label(), done = new Label();
        int firstSlot = body.nextSlot;
        always(() -> statements.block(depth), () -> body.jump(JSR, subroutine));
        // This caller holds a number in the slot where the other holds its exception.
        Local kept = new Local(firstSlot, universe.oneIn(2) ? INT_TYPE : FLOAT_TYPE, false);
        expressions.value(kept.type(), 0);
        body.store(kept);
        body.jump(JSR, subroutine);
        body.load(kept);
        body.observe(kept.type());
        body.jump(GOTO, done);
        subroutine(subroutine, depth);
        body.place(done);
    }

    private void subroutine(Label entry, int depth) {
        body.place(entry);
        Local returnAddress = body.reserve(ANY);
        body.store(returnAddress);
        body.scope(inner -> {
            confine(inner);
            inner.weight *= 2;
        }, () -> statements.block(depth));
        body.out.visitVarInsn(RET, returnAddress.slot());
    }

    private Local enterMonitor(Runnable object) {
        object.run();
        Local lock = body.reserve(ANY);
        body.op(DUP);
        body.store(lock);
        body.newLine();
        body.op(MONITORENTER);
        return lock;
    }

    private void exitMonitor(Local lock) {
        body.load(lock);
        body.op(MONITOREXIT);
    }

    private void observeWhetherHeld(Local lock) {
        body.load(lock);
        body.callStatic("java/lang/Thread", "holdsLock", "(Ljava/lang/Object;)Z");
        body.observe(INT_TYPE);
    }

    private void synchronize(int depth) {
        Type type = universe.reference();
        Local lock = enterMonitor(() -> expressions.value(type, 1));
        always(() -> {
            statements.block(depth);
            if (universe.oneIn(3)) observeWhetherHeld(lock);
        }, () -> exitMonitor(lock));
        if (universe.oneIn(3)) observeWhetherHeld(lock);
    }

    /** Leaves two monitors in the order in which it entered them. */
    private void overlapMonitors() {
        Local first = enterMonitor(() -> expressions.makeNode(0)), second = enterMonitor(() -> expressions.makeNode(0));
        exitMonitor(first);
        observeWhetherHeld(first);
        observeWhetherHeld(second);
        exitMonitor(second);
    }

    /** More than 32 KB of code that seldom runs, so that the branches around it need their wide forms. */
    void farJumps() {
        body.scope(() -> {
            Local sum = statements.declare(INT_TYPE, 0);
            Runnable padding = () -> {
                Label skip = new Label();
                expressions.rarely(skip);
                for (int start = body.here().getOffset(), i = 0; body.here().getOffset() - start < 33000; i++) {
                    body.load(sum);
                    body.push(i);
                    body.op(i % 2 == 0 ? IADD : IXOR);
                    body.store(sum);
                }
                body.place(skip);
            };
            Label subroutine = new Label(), done = new Label();
            if (body.old) body.jump(JSR, subroutine);
            body.scope(() -> loop(counter(() -> body.push(0)), 1, () -> body.push(2), IF_ICMPLT, 2, padding));
            if (body.old) {
                body.jump(GOTO, done);
                subroutine(subroutine, 0);
                body.place(done);
            }
            body.load(sum);
            body.observe(INT_TYPE);
        });
    }
}
