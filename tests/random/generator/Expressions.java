package generator;

import static generator.Universe.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import driver.State;
import generator.Body.Local;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/** Code that pushes one value of a given type. `depth` bounds its nesting. */
final class Expressions {
    /** Library methods that a VM is likely to replace with its own code. */
    private static final List<String> LEAVES = List.of("Math.min(II)I", "Math.max(II)I", "Math.abs(I)I",
            "Math.min(JJ)J", "Math.max(JJ)J", "Math.abs(J)J", "Math.min(FF)F", "Math.max(DD)D", "Math.abs(F)F",
            "Math.abs(D)D", "Math.sqrt(D)D", "Math.floor(D)D", "Math.rint(D)D", "Math.round(F)I",
            "Math.multiplyHigh(JJ)J", "Integer.bitCount(I)I", "Integer.rotateLeft(II)I", "Integer.reverseBytes(I)I",
            "Integer.numberOfLeadingZeros(I)I", "Integer.compare(II)I", "Long.numberOfTrailingZeros(J)I",
            "Long.bitCount(J)I", "Long.rotateRight(JI)J", "Long.compareUnsigned(JJ)I", "Float.floatToIntBits(F)I",
            "Float.intBitsToFloat(I)F", "Double.doubleToLongBits(D)J", "Double.longBitsToDouble(J)D");
    private static final List<String> BOXES = List.of("Integer", "Long", "Float", "Double");

    private final Body body;

    Expressions(Body body) { this.body = body; }

    private Universe universe() { return body.universe; }

    void value(Type type, int depth) {
        body.cost += body.context.weight;
        if (depth <= 0 || !body.affords(1)) {
            leaf(type);
            return;
        }
        switch (universe().below(24)) {
            case 0, 1 -> body.either(
                    label -> condition(label, depth - 1), () -> value(type, depth - 1), () -> value(type, depth - 1));
            case 2, 3 -> field(type, depth - 1);
            case 4, 5 -> element(type, depth - 1);
            case 6, 7, 8, 9 -> {
                if (!new Calls(body).callReturning(type, depth - 1)) leaf(type);
            }
            case 10 -> assignment(type, depth - 1);
            case 11 -> {
                value(type, depth - 1);
                body.aboveStack(() -> body.statements.statement(depth - 1));
            }
            case 12 -> {
                if (isReference(type)) leaf(type);
                else new Shuffle(body).compute(type, depth - 1);
            }
            default -> {
                if (isReference(type)) reference(type, depth - 1);
                else number(type, depth - 1);
            }
        }
    }

    private void leaf(Type type) {
        Local local = body.readable(type);
        if (local != null && !universe().oneIn(isReference(type) ? 10 : 4)) body.load(local);
        else if (!isReference(type) && !universe().oneIn(5)) constant(type);
        else body.access(universe().pick(fieldsOf(type).stream().filter(Field::isStatic).toList()), false);
    }

    void constant(Type type) {
        boolean edge = universe().oneIn(2);
        double real = edge ? State.EDGE_DOUBLES[universe().below(State.EDGE_DOUBLES.length)]
                           : (universe().below(33) - 8) / 4.0;
        boolean isShort = real >= 0 && Double.compare(real, (int) real) == 0;
        switch (type.getSort()) {
            case Type.INT -> body.push(edge ? universe().pick(State.EDGE_INTS) : universe().below(20) - 4);
            case Type.LONG -> {
                long value = edge ? State.EDGE_LONGS[universe().below(State.EDGE_LONGS.length)]
                                  : universe().random.nextLong() >> universe().pick(0, 30, 50, 62);
                if (value == 0 || value == 1) body.op(LCONST_0 + (int) value);
                else body.out.visitLdcInsn(value);
            }
            case Type.FLOAT -> {
                if (isShort && real <= 2) body.op(FCONST_0 + (int) real);
                else body.out.visitLdcInsn((float) real);
            }
            default -> {
                if (isShort && real <= 1) body.op(DCONST_0 + (int) real);
                else body.out.visitLdcInsn(real);
            }
        }
    }

    private List<Field> fieldsOf(Type type) {
        return universe().fields.stream().filter(field -> universe().valueTypeOf(field.type()).equals(type)).toList();
    }

    private void field(Type type, int depth) {
        Field field = universe().pick(fieldsOf(type));
        if (!field.isStatic()) value(universe().base, depth);
        body.access(field, false);
    }

    private void element(Type type, int depth) {
        List<Type> arrays = ARRAYS.stream().filter(a -> universe().valueTypeOf(elementOf(a)).equals(type)).toList();
        if (arrays.isEmpty()) {
            leaf(type);
            return;
        }
        Type array = universe().pick(arrays);
        value(array, depth);
        index(depth);
        loadElement(array);
    }

    void loadElement(Type array) {
        body.newLine();
        body.op(elementOf(array).getOpcode(IALOAD));
        if (array.equals(NODES)) body.cast(universe().base);
    }

    /** An int from 0 to 3, which fits almost every array, unless it is meant to be risky. */
    void index(int depth) {
        if (universe().oneIn(4)) {
            body.push(body.risky() ? universe().pick(-1, 4, 5, 70000) : universe().below(4));
            return;
        }
        value(INT_TYPE, depth);
        if (body.risky()) {
            body.push(6);
            body.op(IREM);
        } else {
            body.op(ICONST_3, IAND);
        }
    }

    /** Changes a local while its old or new value is on the stack. */
    private void assignment(Type type, int depth) {
        Local local = body.assignable(type);
        if (local == null) {
            leaf(type);
        } else if (universe().oneIn(2)) {
            value(type, depth);
            body.op(type.getSize() == 2 ? DUP2 : DUP);
            body.store(local);
        } else {
            body.load(local);
            body.statements.change(local, depth);
        }
    }

    private void number(Type type, int depth) {
        switch (universe().below(16)) {
            case 0, 1, 2 -> {
                Type source = universe().pick(NUMBERS);
                value(source, depth);
                body.convert(source, type);
                if (source == type) body.op(type.getOpcode(INEG));
            }
            case 3 -> libraryLeaf(type, depth);
            case 4 -> {
                if (universe().oneIn(2)) throughBox(type, depth);
                else libraryLeaf(type, depth);
            }
            case 5, 6, 7 -> {
                intOnly(depth);
                body.convert(INT_TYPE, type);
            }
            default -> {
                value(type, depth);
                combine(type, depth);
            }
        }
    }

    /** Pushes a second operand and applies a binary operator. */
    void combine(Type type, int depth) {
        boolean integral = type == INT_TYPE || type == LONG_TYPE;
        int operator = integral
                ? universe().pick(IADD, IADD, ISUB, IMUL, IDIV, IREM, IAND, IOR, IXOR, ISHL, ISHR, IUSHR)
                : universe().pick(IADD, IADD, ISUB, ISUB, IMUL, IMUL, IDIV, IREM);
        boolean shifts = operator == ISHL || operator == ISHR || operator == IUSHR;
        boolean guarded = integral && (operator == IDIV || operator == IREM) && !body.risky();
        if (guarded && universe().oneIn(2)) {
            int divisor = universe().pick(1, -1, 2, -2, 3, 7, 8, 10, 1000, 65536, Integer.MIN_VALUE);
            if (type == INT_TYPE) body.push(divisor);
            else body.out.visitLdcInsn((long) divisor);
        } else {
            value(shifts ? INT_TYPE : type, universe().oneIn(3) ? 0 : depth);
            if (guarded) body.op(type == INT_TYPE ? ICONST_1 : LCONST_1, type.getOpcode(IOR));
        }
        body.newLine();
        body.op(type.getOpcode(operator));
    }

    private void intOnly(int depth) {
        switch (universe().below(5)) {
            case 0, 1 -> {
                value(INT_TYPE, depth);
                body.op(universe().pick(I2B, I2C, I2S));
            }
            case 2 -> compare(depth);
            case 3 -> instanceOf(depth);
            default -> {
                value(universe().pick(ARRAYS), depth);
                body.newLine();
                body.op(ARRAYLENGTH);
            }
        }
    }

    private void compare(int depth) {
        int opcode = universe().pick(LCMP, LCMP, FCMPL, FCMPG, DCMPL, DCMPG);
        Type type = opcode == LCMP ? LONG_TYPE : opcode <= FCMPG ? FLOAT_TYPE : DOUBLE_TYPE;
        value(type, depth);
        value(type, depth);
        body.op(opcode);
    }

    private void instanceOf(int depth) {
        value(universe().reference(), depth);
        body.out.visitTypeInsn(INSTANCEOF, universe().oneIn(2) ? universe().pick(universe().nodeClasses)
                : universe().pick(List.of(universe().prefix + "Face", "[I", "[Ljava/lang/Object;", "[Ldriver/Node;",
                        "java/lang/Cloneable", "java/lang/Comparable", "java/lang/String", "java/lang/Object")));
    }

    private void libraryLeaf(Type type, int depth) {
        String[] parts = universe().pick(LEAVES.stream().filter(leaf -> leaf.endsWith(type.getDescriptor())).toList())
                .split("\\.|(?=\\()");
        for (Type parameter : getArgumentTypes(parts[2])) value(parameter, depth);
        body.callStatic("java/lang/" + parts[0], parts[1], parts[2]);
    }

    private String box(Type type, int depth) {
        String box = "java/lang/" + BOXES.get(NUMBERS.indexOf(type));
        value(type, depth);
        body.callStatic(box, "valueOf", getMethodDescriptor(getObjectType(box), type));
        return box;
    }

    private void throughBox(Type type, int depth) {
        String box = box(universe().number(), depth);
        if (universe().oneIn(2)) body.aboveStack(() -> body.statements.statement(depth));
        body.out.visitMethodInsn(INVOKEVIRTUAL, box, type.getClassName() + "Value", getMethodDescriptor(type), false);
    }

    private void reference(Type type, int depth) {
        if (body.risky()) {
            riskyReference(type, depth);
        } else if (universe().oneIn(2)) {
            leaf(type);
        } else if (type.equals(ANY)) {
            switch (universe().below(8)) {
                case 0 -> box(universe().number(), depth);
                case 1 -> body.out.visitLdcInsn(universe().oneIn(2) ? "text" : universe().base);
                case 2 -> new Calls(body).concatenate(depth);
                default -> value(universe().reference(), depth);
            }
        } else if (universe().oneIn(5)) {
            value(type, depth);
            body.cast(type);
        } else {
            allocate(type, depth);
        }
    }

    private void riskyReference(Type type, int depth) {
        if (universe().oneIn(2)) {
            body.either(label -> condition(label, depth), () -> body.op(ACONST_NULL), () -> leaf(type));
        } else {
            value(ANY, depth);
            boolean downcast = type.equals(universe().base) && universe().oneIn(3);
            body.cast(downcast ? getObjectType(universe().pick(universe().nodeClasses)) : type);
        }
    }

    void allocate(Type type, int depth) {
        body.cost += 4 * body.context.weight;
        if (type.equals(universe().base)) {
            newNode(depth);
        } else if (type.equals(ROWS)) {
            length(depth);
            length(0);
            body.newLine();
            body.out.visitMultiANewArrayInsn(ROWS.getDescriptor(), 2);
        } else if (type.equals(NODES) ? !body.risky() : universe().oneIn(5)) {
            // A copy, unlike a new array of nodes, holds no nulls.
            value(type, depth);
            body.newLine();
            body.out.visitMethodInsn(INVOKEVIRTUAL, type.getInternalName(), "clone", "()Ljava/lang/Object;", false);
            body.cast(type);
        } else {
            length(depth);
            body.newLine();
            if (type.equals(NODES)) body.out.visitTypeInsn(ANEWARRAY, universe().pick(universe().nodeClasses));
            else body.out.visitIntInsn(NEWARRAY, arrayCode(elementOf(type)));
        }
    }

    private void length(int depth) {
        index(depth);
        if (!body.risky()) body.op(ICONST_4, IADD);
        // Keeps a risky index from asking for a large array.
        body.push(8);
        body.op(IREM);
    }

    private void newNode(int depth) {
        if (universe().oneIn(6)) {
            body.either(this::late, () -> makeNode(1 + universe().below(3)), () -> makeNode(0));
            return;
        }
        String name = universe().nodeClasses.get(universe().oneIn(12) ? 1 : 0);
        body.out.visitTypeInsn(NEW, name);
        body.op(DUP);
        body.scope(inner -> inner.mayLoop = false, () -> {
            value(INT_TYPE, depth);
            value(LONG_TYPE, 0);
            if (universe().oneIn(2)) body.op(ACONST_NULL);
            else value(universe().base, depth);
        });
        body.newLine();
        body.out.visitMethodInsn(INVOKESPECIAL, name, "<init>", CONSTRUCTOR, false);
    }

    /** Through a factory, so that not even a verifier loads the class before its first use. */
    void makeNode(int kind) {
        body.callStatic(universe().nodeClasses.get(kind), "make", getMethodDescriptor(universe().base));
    }

    /** Jumps to `otherwise` until the method has long been hot. */
    void late(Label otherwise) {
        body.readState("phase");
        body.push(9 + universe().below(State.PHASES - 9));
        body.jump(universe().oneIn(3) ? IF_ICMPNE : IF_ICMPLT, otherwise);
    }

    /** Jumps to `otherwise` in all but a few rounds. */
    void rarely(Label otherwise) {
        body.readState("round");
        body.push(255);
        body.op(IAND);
        body.push(100 + universe().below(156));
        body.jump(IF_ICMPNE, otherwise);
    }

    /** Jumps to `otherwise` or falls through. */
    void condition(Label otherwise, int depth) {
        switch (universe().below(12)) {
            case 0, 1 -> late(otherwise);
            case 2 -> rarely(otherwise);
            case 3 -> {
                value(universe().reference(), depth);
                body.jump(universe().pick(IFNULL, IFNONNULL), otherwise);
            }
            case 4 -> {
                Type type = universe().reference();
                value(type, depth);
                value(type, 0);
                body.jump(universe().pick(IF_ACMPEQ, IF_ACMPNE), otherwise);
            }
            case 5, 6, 7, 8 -> {
                switch (universe().below(4)) {
                    case 0, 1 -> compare(depth);
                    case 2 -> instanceOf(depth);
                    default -> value(INT_TYPE, depth);
                }
                body.jump(IFEQ + universe().below(6), otherwise);
            }
            default -> {
                value(INT_TYPE, depth);
                value(INT_TYPE, depth - 1);
                body.jump(IF_ICMPEQ + universe().below(6), otherwise);
            }
        }
    }
}
