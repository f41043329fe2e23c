package generator;

import static generator.Universe.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import java.util.List;
import java.util.function.Predicate;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/** Calls between generated methods, by every kind of invoke instruction. */
final class Calls {
    private static final String BOOTSTRAP_START =
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;";
    private static final Handle LAMBDA = new Handle(H_INVOKESTATIC, "java/lang/invoke/LambdaMetafactory",
            "metafactory", BOOTSTRAP_START + "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;"
                    + "Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;", false);
    private static final Handle CONCATENATE = new Handle(H_INVOKESTATIC, "java/lang/invoke/StringConcatFactory",
            "makeConcatWithConstants",
            BOOTSTRAP_START + "Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;", false);

    private final Body body;
    private final Universe universe;

    Calls(Body body) {
        this.body = body;
        universe = body.universe;
    }

    /** False, with nothing emitted, if no method of that type is cheap enough. */
    boolean callReturning(Type type, int depth) {
        return callAny(callee -> universe.valueTypeOf(callee.type().getReturnType()).equals(type), depth) != null;
    }

    void callForEffect(int depth) {
        Callee callee = callAny(any -> true, depth);
        if (callee != null) discardResult(callee);
    }

    /** Calls the method that is being written, as long as the driver's allowance lasts. */
    void recurse(int depth) {
        Label skip = new Label();
        body.readState("recursion");
        body.op(DUP, ICONST_1, ISUB);
        body.out.visitFieldInsn(PUTSTATIC, STATE, "recursion", "I");
        body.jump(IFLE, skip);
        call(body.self, depth);
        discardResult(body.self);
        body.place(skip);
    }

    void concatenate(int depth) {
        if (body.old) {
            body.out.visitLdcInsn("old");
            return;
        }
        Type[] parts = {universe.pick(NARROW), universe.oneIn(2) ? INT_TYPE : LONG_TYPE};
        pushArguments(parts, depth);
        body.cost += 20 * body.context.weight;
        body.out.visitInvokeDynamicInsn("concatenate", getMethodDescriptor(getType(String.class), parts), CONCATENATE,
                "<\u0001,\u0001>");
    }

    private void discardResult(Callee callee) {
        Type result = callee.type().getReturnType();
        if (result == VOID_TYPE) return;
        if (universe.oneIn(3)) body.op(result.getSize() == 2 ? POP2 : POP);
        else body.observe(result);
    }

    private Callee callAny(Predicate<Callee> wanted, int depth) {
        List<Callee> choices = universe.callees.stream().filter(wanted).filter(c -> body.affords(c.cost())).toList();
        if (choices.isEmpty()) return null;
        Callee callee = universe.pick(choices);
        body.cost += callee.cost() * body.context.weight;
        call(callee, depth);
        return callee;
    }

    private void call(Callee callee, int depth) {
        int opcode = callee.opcode();
        String owner = callee.owner();
        boolean inSubclass = universe.nodeClasses.indexOf(body.owner) > 0 && body.self.opcode() != INVOKESTATIC;
        if (opcode != INVOKESTATIC && inSubclass && universe.oneIn(3)) {
            body.out.visitVarInsn(ALOAD, 0);
            opcode = INVOKESPECIAL;
        } else if (opcode != INVOKESTATIC) {
            body.expressions.value(universe.base, depth);
            if (universe.oneIn(4)) opcode = INVOKEVIRTUAL;
        }
        if (opcode == INVOKESPECIAL || opcode == INVOKEVIRTUAL) owner = universe.base.getInternalName();
        Type[] parameters = callee.type().getArgumentTypes();
        pushArguments(parameters, parameters.length > 3 ? depth - 1 : depth);
        body.newLine();
        Type result = callee.type().getReturnType();
        boolean hasSupplier = result == INT_TYPE || result == LONG_TYPE || result == DOUBLE_TYPE;
        if (opcode == INVOKESTATIC && hasSupplier && !body.old && universe.oneIn(8)) callThroughLambda(callee);
        else body.out.visitMethodInsn(opcode, owner, callee.name(), callee.type().getDescriptor(),
                opcode == INVOKEINTERFACE);
    }

    private void pushArguments(Type[] parameters, int depth) {
        for (Type parameter : parameters) {
            body.expressions.value(universe.valueTypeOf(parameter), depth);
            body.narrow(parameter);
        }
    }

    /** Captures the arguments in a lambda, and calls that. */
    private void callThroughLambda(Callee callee) {
        Type result = callee.type().getReturnType(), getter = getMethodType(result);
        String word = result == INT_TYPE ? "Int" : result == LONG_TYPE ? "Long" : "Double";
        Type supplier = getObjectType("java/util/function/" + word + "Supplier");
        Handle target = new Handle(H_INVOKESTATIC, callee.owner(), callee.name(), callee.type().getDescriptor(), false);
        body.out.visitInvokeDynamicInsn("getAs" + word,
                getMethodDescriptor(supplier, callee.type().getArgumentTypes()), LAMBDA, getter, target, getter);
        body.out.visitMethodInsn(INVOKEINTERFACE, supplier.getInternalName(), "getAs" + word, getter.getDescriptor(),
                true);
    }
}
