package generator;

import static generator.Universe.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import generator.Body.Local;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/** Code that leaves the stack as it found it. `depth` bounds its nesting. */
final class Statements {
    private final Body body;

    Statements(Body body) { this.body = body; }

    private Universe universe() { return body.universe; }
    private void value(Type type, int depth) { body.expressions.value(type, Math.min(depth, 2)); }

    void block(int depth) {
        body.scope(() -> {
            for (int count = 1 + universe().below(3); count > 0; count--) statement(depth);
        });
    }

    /** Always emits at least one instruction, so that no try block is empty. */
    void statement(int depth) {
        body.cost += body.context.weight;
        if (universe().oneIn(40)) body.op(NOP);
        if (depth > 0 && body.affords(8) && universe().below(5) < 3) new Flow(body).construct(depth - 1);
        else simple(depth + 1);
    }

    private void simple(int depth) {
        switch (universe().below(12)) {
            case 0, 1 -> storeField(depth);
            case 2, 3 -> storeElement(depth);
            case 4 -> {
                Type type = universe().number();
                value(type, depth);
                body.observe(type);
            }
            case 5, 6 -> {
                new Calls(body).callForEffect(Math.min(depth - 1, 1));
                changeAnyLocal(0);
            }
            default -> changeAnyLocal(depth);
        }
    }

    private void changeAnyLocal(int depth) {
        Local local = body.find(Local::assignable);
        if (local == null) storeField(depth);
        else change(local, depth);
    }

    void change(Local local, int depth) {
        if (local.type() == INT_TYPE && universe().oneIn(3)) {
            body.out.visitIincInsn(local.slot(), universe().pick(1, 1, -1, 2, 127, -128, 128, 32767, -32768));
            return;
        }
        if (!isReference(local.type()) && universe().oneIn(2)) {
            body.load(local);
            body.expressions.combine(local.type(), Math.min(depth, 2));
        } else {
            value(local.type(), depth);
        }
        body.store(local);
    }

    Local declare(Type type, int depth) {
        value(type, depth);
        Local local = body.declare(type, true);
        body.store(local);
        return local;
    }

    /** Narrow fields get whole ints: the instruction must truncate them. */
    private void storeField(int depth) {
        Field field = universe().pick(universe().fields.stream().filter(candidate -> !candidate.isFinal()).toList());
        if (!field.isStatic()) value(universe().base, depth - 1);
        value(universe().valueTypeOf(field.type()), depth);
        body.access(field, true);
    }

    private void storeElement(int depth) {
        Local local = universe().oneIn(4) ? null : body.find(candidate -> ARRAYS.contains(candidate.type()));
        Type array = local == null ? universe().pick(ARRAYS) : local.type();
        if (local == null) value(array, depth - 1);
        else body.load(local);
        body.expressions.index(Math.min(depth - 1, 1));
        storeElementOf(array, depth);
    }

    /** With an array and an index on the stack, stores a new value or updates the old one. */
    void storeElementOf(Type array, int depth) {
        Type element = elementOf(array), type = universe().valueTypeOf(element);
        if (!isReference(type) && universe().oneIn(2)) {
            body.op(DUP2);
            body.expressions.loadElement(array);
            body.expressions.combine(type, 1);
        } else {
            value(type, depth);
        }
        body.newLine();
        body.op(element.getOpcode(IASTORE));
    }

    /** A fresh object or array that is used for a while and escapes never, rarely or only late. */
    void localObject(int depth) {
        Type type = universe().oneIn(3) ? universe().pick(ARRAYS) : universe().base;
        body.expressions.allocate(type, 0);
        Local object = body.reserve(type);
        body.store(object);
        for (int uses = 2 + universe().below(4); uses > 0; uses--) {
            if (universe().oneIn(4)) statement(depth);
            else if (ARRAYS.contains(type)) useArray(object);
            else useNode(object);
        }
        if (universe().oneIn(3)) return;
        Label stays = new Label();
        body.expressions.condition(stays, 0);
        body.load(object);
        body.out.visitFieldInsn(PUTSTATIC, "driver/Statics", "any", ANY.getDescriptor());
        body.place(stays);
        if (ARRAYS.contains(type)) useArray(object);
        else useNode(object);
    }

    private void useNode(Local node) {
        List<Field> fields = universe().fields.stream().filter(field -> !field.isStatic()).toList();
        Field field = universe().pick(fields);
        body.load(node);
        if (field.isFinal() || universe().oneIn(2)) {
            body.access(field, false);
            body.observe(field.type());
        } else {
            value(universe().valueTypeOf(field.type()), 1);
            body.access(field, true);
        }
    }

    private void useArray(Local array) {
        body.load(array);
        body.expressions.index(0);
        if (universe().oneIn(2)) {
            storeElementOf(array.type(), 1);
        } else {
            body.expressions.loadElement(array.type());
            body.observe(elementOf(array.type()));
        }
    }

    void copyArray() {
        Type array = universe().pick(ARRAYS);
        for (int side = 0; side < 2; side++) {
            value(body.risky() ? universe().pick(ARRAYS) : array, 0);
            body.push(universe().below(2));
        }
        body.expressions.index(0);
        body.callStatic("java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V");
    }

    /** Observes about half of the locals: the others are dead here, which a decoder must get right too. */
    void observeLocals() {
        for (Local local : List.copyOf(body.locals)) {
            if (universe().oneIn(isReference(local.type()) ? 4 : 2)) {
                body.load(local);
                body.observe(local.type());
            }
        }
    }

    /** Narrow results are whole ints: ireturn must truncate them. */
    void leave(int depth) {
        Type result = body.self.type().getReturnType();
        if (result != VOID_TYPE) body.expressions.value(universe().valueTypeOf(result), depth);
        body.op(result.getOpcode(IRETURN));
    }
}
