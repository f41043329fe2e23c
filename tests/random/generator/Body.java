package generator;

import static generator.Universe.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** One method while it is being written: its locals, what the code at this point may do, and short emitters. */
final class Body {
    record Local(int slot, Type type, boolean assignable) {}

    /** What is allowed at a point of the code. Constructs narrow it for their parts, and so keep the method valid. */
    static final class Context implements Cloneable {
        /** A handler starts with an empty stack, so try blocks need one too. */
        boolean stackIsEmpty = true;
        /** The verifier forbids backward branches while an object awaits its constructor. */
        boolean mayLoop = true;
        boolean mayReturn = true;
        boolean catching;
        /** How often this point may run in one call. */
        int weight = 1;
        /** Where a break or continue may go: labels with the same stack and the same monitors as here. */
        List<Label> exits = List.of();

        Context copy() {
            try {
                return (Context) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    final Universe universe;
    final MethodVisitor out;
    final String owner;
    final Callee self;
    /** The class is older than stack maps: it may use jsr and ret, but not invokedynamic. */
    final boolean old;
    final Expressions expressions = new Expressions(this);
    final Statements statements = new Statements(this);
    final List<Local> locals = new ArrayList<>();
    Context context = new Context();
    int nextSlot, cost;
    private int line;

    Body(Universe universe, MethodVisitor out, String owner, Callee self, boolean old) {
        this.universe = universe;
        this.out = out;
        this.owner = owner;
        this.self = self;
        this.old = old;
    }

    /** Runs `part` with a changed context. Its locals end with it, so their slots return with other types. */
    void scope(Consumer<Context> change, Runnable part) {
        Context outer = context;
        int localCount = locals.size(), slot = nextSlot;
        change.accept(context = outer.copy());
        part.run();
        locals.subList(localCount, locals.size()).clear();
        nextSlot = slot;
        context = outer;
    }

    void scope(Runnable part) { scope(unchanged -> {}, part); }

    /** Runs `part` where the stack holds values that are not its own. */
    void aboveStack(Runnable part) {
        scope(inner -> {
            inner.stackIsEmpty = false;
            inner.exits = List.of();
        }, part);
    }

    /** Whether to leave out the precaution that keeps the next operation from throwing. */
    boolean risky() { return universe.oneIn(context.catching ? 4 : 60); }
    boolean affords(int operations) { return cost + operations * context.weight <= self.cost(); }

    /** A slot that random code does not touch. */
    Local reserve(Type type) {
        nextSlot += type.getSize();
        return new Local(nextSlot - type.getSize(), type, false);
    }

    /** A slot that random code may use from now on. */
    Local declare(Type type, boolean assignable) {
        Local local = new Local(reserve(type).slot(), type, assignable);
        locals.add(local);
        return local;
    }

    /** Null if there is none. Recent locals are favoured, so that values flow on. */
    Local find(Predicate<Local> wanted) {
        List<Local> found = locals.stream().filter(wanted).toList();
        if (found.isEmpty()) return null;
        return universe.oneIn(4) ? found.get(found.size() - 1) : universe.pick(found);
    }

    Local readable(Type type) { return find(local -> local.type().equals(type)); }
    Local assignable(Type type) { return find(local -> local.assignable() && local.type().equals(type)); }

    void op(int... opcodes) {
        for (int opcode : opcodes) out.visitInsn(opcode);
    }

    void load(Local local) { out.visitVarInsn(local.type().getOpcode(ILOAD), local.slot()); }

    void store(Local local) {
        out.visitVarInsn(local.type().getOpcode(ISTORE), local.slot());
        // Handlers are declared after their code; ASM computes their frames only from the ends of blocks.
        here();
    }

    void jump(int opcode, Label target) { out.visitJumpInsn(opcode, target); }
    void place(Label label) { out.visitLabel(label); }

    Label here() {
        Label label = new Label();
        place(label);
        return label;
    }

    /** Gives the next instruction a line of its own, so that stack traces tell exactly where they were taken. */
    void newLine() { out.visitLineNumber(++line, here()); }

    void push(int value) {
        if (value >= -1 && value <= 5) op(ICONST_0 + value);
        else if (value == (short) value) out.visitIntInsn(value == (byte) value ? BIPUSH : SIPUSH, value);
        else out.visitLdcInsn(value);
    }

    void readState(String field) { out.visitFieldInsn(GETSTATIC, STATE, field, "I"); }

    void callStatic(String className, String name, String descriptor) {
        newLine();
        out.visitMethodInsn(INVOKESTATIC, className, name, descriptor, false);
    }

    void cast(Type type) {
        newLine();
        out.visitTypeInsn(CHECKCAST, type.getInternalName());
    }

    /** Pops a value into the hash. */
    void observe(Type type) {
        Type parameter = isReference(type) ? ANY : universe.valueTypeOf(type);
        cost += context.weight * (isReference(type) ? 12 : 2);
        callStatic(STATE, "mix", getMethodDescriptor(VOID_TYPE, parameter));
    }

    /** Converts between any two of int, long, float and double. */
    void convert(Type from, Type to) {
        int source = NUMBERS.indexOf(from), target = NUMBERS.indexOf(to);
        if (source != target) op(I2L + 3 * source + (target > source ? target - 1 : target));
    }

    /** Makes an int a valid argument of the declared type. */
    void narrow(Type declared) {
        switch (declared.getSort()) {
            case BOOLEAN -> op(ICONST_1, IAND);
            case BYTE -> op(I2B);
            case CHAR -> op(I2C);
            case SHORT -> op(I2S);
            default -> {}
        }
    }

    void access(Field field, boolean write) {
        newLine();
        int opcode = (field.isStatic() ? GETSTATIC : GETFIELD) + (write ? 1 : 0);
        out.visitFieldInsn(opcode, field.owner(), field.name(), field.type().getDescriptor());
        if (!write && field.type().equals(NODE)) cast(universe.base);
    }

    /** Emits one of the two parts, as `jumpIfFalse` decides. */
    void either(Consumer<Label> jumpIfFalse, Runnable then, Runnable otherwise) {
        Label second = new Label(), end = new Label();
        jumpIfFalse.accept(second);
        then.run();
        jump(GOTO, end);
        place(second);
        otherwise.run();
        place(end);
    }
}
