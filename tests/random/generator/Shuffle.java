package generator;

import static generator.Universe.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import generator.Body.Local;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/** Stack code that no compiler emits: every form of dup, swap and pop, among branches and changes to locals. */
final class Shuffle {
    private final Body body;
    private final Universe universe;
    /** The types of the values pushed so far, the top last. */
    private final List<Type> stack = new ArrayList<>();

    Shuffle(Body body) {
        this.body = body;
        universe = body.universe;
    }

    /** Pushes one number, which depends on the value and the position of all that was shuffled. */
    void compute(Type result, int depth) {
        body.aboveStack(() -> {
            for (int steps = 5 + universe.below(10); steps > 0; steps--) step(depth);
            fold();
        });
        body.convert(LONG_TYPE, result);
    }

    private void step(int depth) {
        body.cost += body.context.weight;
        switch (stack.size() < 2 ? 0 : universe.below(14)) {
            case 0, 1, 2 -> {
                Type type = universe.valueType();
                body.expressions.value(type, universe.oneIn(4) ? depth : 0);
                stack.add(type);
            }
            case 3, 4, 5, 6, 7 -> duplicate(1 + universe.below(2), universe.below(3));
            case 8 -> swap();
            case 9 -> pop(1 + universe.below(2));
            case 10 -> storeTop();
            case 11 -> {
                Local local = body.find(Local::assignable);
                if (local == null) return;
                body.load(local);
                stack.add(local.type());
                body.statements.change(local, 0);
            }
            case 12 -> swapOnOnePath();
            default -> body.statements.statement(depth);
        }
    }

    /** How many values fill exactly the top `slots` slots; -1 if that would split one or there are too few. */
    private int valuesIn(int slots) {
        int count = 0;
        while (slots > 0 && count < stack.size()) slots -= stack.get(stack.size() - ++count).getSize();
        return slots == 0 ? count : -1;
    }

    private List<Type> top(int count) { return stack.subList(stack.size() - count, stack.size()); }

    private void duplicate(int slots, int skippedSlots) {
        int copied = valuesIn(slots), passed = valuesIn(slots + skippedSlots);
        if (copied < 0 || passed < 0) return;
        body.op((slots == 1 ? DUP : DUP2) + skippedSlots);
        stack.addAll(stack.size() - passed, List.copyOf(top(copied)));
    }

    private void swap() {
        if (valuesIn(2) != 2) return;
        body.op(SWAP);
        Collections.reverse(top(2));
    }

    /** The two paths meet with the same types but other values in each slot. */
    private void swapOnOnePath() {
        Type type = top(1).get(0);
        body.expressions.value(type, 0);
        stack.add(type);
        Label join = new Label();
        body.expressions.condition(join, 0);
        if (type.getSize() == 1) body.op(SWAP);
        else body.op(DUP2_X2, POP2);
        body.place(join);
    }

    private void pop(int slots) {
        int count = valuesIn(slots);
        if (count < 0) return;
        body.op(slots == 1 ? POP : POP2);
        top(count).clear();
    }

    private void storeTop() {
        Local local = body.assignable(top(1).get(0));
        if (local == null) return;
        body.store(local);
        top(1).clear();
    }

    private void fold() {
        Local sum = body.reserve(LONG_TYPE);
        body.op(LCONST_1);
        Collections.reverse(stack);
        for (Type type : stack) {
            body.store(sum);
            if (isReference(type)) {
                body.observe(type);
                body.op(LCONST_0);
            } else {
                body.convert(type, LONG_TYPE);
            }
            body.load(sum);
            body.out.visitLdcInsn(31L);
            body.op(LMUL, LADD);
        }
    }
}
