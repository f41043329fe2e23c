// flags: -Xmx256m
// Methods at the limits of the class-file format are verified, and then run.
import static lib.Check.*;
import static org.objectweb.asm.Opcodes.*;

import java.util.Arrays;
import java.util.function.Consumer;
import lib.Gen;
import org.objectweb.asm.*;

class Main {
    static void run(String label, int maxStack, int maxLocals, Consumer<MethodVisitor> body) {
        Gen gen = Gen.raw(61, "public T");
        MethodVisitor m = gen.writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "f", "(I)I", null, null);
        m.visitCode();
        body.accept(m);
        m.visitMaxs(maxStack, maxLocals);
        attempt(label, () -> {
            try {
                return Gen.load(gen).call("T.f", 7);
            } catch (LinkageError e) {
                return "does not link";
            }
        });
    }

    static void returnArgument(MethodVisitor m) {
        m.visitVarInsn(ILOAD, 0);
        m.visitInsn(IRETURN);
    }

    public static void main(String[] args) {
        run("longest code", 1, 1, m -> {
            for (int i = 0; i < 21844; i++) m.visitIincInsn(0, 1);
            m.visitInsn(NOP);
            returnArgument(m);
        });
        run("deep stack", 30000, 1, m -> {
            for (int i = 0; i < 30000; i++) m.visitVarInsn(ILOAD, 0);
            for (int i = 1; i < 30000; i++) m.visitInsn(IADD);
            m.visitInsn(IRETURN);
        });
        run("widest switch into the widest frame", 1, 65535, m -> {
            Label target = new Label();
            Label[] targets = new Label[16000];
            Arrays.fill(targets, target);
            m.visitVarInsn(ILOAD, 0);
            m.visitTableSwitchInsn(1, targets.length, target, targets);
            m.visitLabel(target);
            Object[] locals = new Object[65535];
            Arrays.fill(locals, TOP);
            locals[0] = INTEGER;
            m.visitFrame(F_FULL, locals.length, locals, 0, null);
            returnArgument(m);
        });
        run("most frames", 1, 2, m -> {
            for (int i = 0; i < 30000; i++) {
                m.visitInsn(NOP);
                m.visitFrame(F_APPEND, 1, new Object[] {TOP}, 0, null);
                m.visitInsn(NOP);
                m.visitFrame(F_CHOP, 1, null, 0, null);
            }
            returnArgument(m);
        });
        run("many handlers", 1, 1, m -> {
            Label[] edges = new Label[10001];
            Arrays.setAll(edges, i -> new Label());
            Label handler = new Label();
            for (int i = 1; i < edges.length; i++) m.visitTryCatchBlock(edges[i - 1], edges[i], handler, null);
            for (Label edge : edges) {
                m.visitLabel(edge);
                m.visitIincInsn(0, 1);
            }
            returnArgument(m);
            m.visitLabel(handler);
            m.visitFrame(F_SAME1, 0, null, 1, new Object[] {"java/lang/Throwable"});
            m.visitInsn(ATHROW);
        });
        // HotSpot fails when it resolves this call, and Weft when it parses the class.
        run("more arguments than any method has", 1000, 1, m -> {
            for (int i = 0; i < 1000; i++) m.visitVarInsn(ILOAD, 0);
            m.visitMethodInsn(INVOKESTATIC, "T", "g", "(" + "I".repeat(1000) + ")I", false);
            m.visitInsn(IRETURN);
        });
    }
}
