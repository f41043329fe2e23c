// flags: -Xmx256m
// Classes at the limits of the format load and run, and a collection can read their frames.
import static lib.Check.*;
import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.function.*;
import lib.*;
import org.objectweb.asm.*;

class Main {
    static Gen method(int maxStack, int maxLocals, Consumer<MethodVisitor> body) {
        Gen gen = Gen.raw(61, "public T");
        MethodVisitor m = gen.writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "f", "(I)I", null, null);
        m.visitCode();
        m.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", false);
        body.accept(m);
        m.visitMaxs(maxStack, maxLocals);
        return gen;
    }

    static void run(String label, int maxStack, int maxLocals, Consumer<MethodVisitor> body) {
        attempt(label, () -> Gen.load(method(maxStack, maxLocals, body)).call("T.f", 7));
    }

    static void returnArgument(MethodVisitor m) {
        m.visitVarInsn(ILOAD, 0);
        m.visitInsn(IRETURN);
    }

    static Label[] labels(int count) {
        Label[] labels = new Label[count];
        Arrays.setAll(labels, i -> new Label());
        return labels;
    }

    static void block(MethodVisitor m, Label label) {
        m.visitLabel(label);
        m.visitFrame(F_SAME, 0, null, 0, null);
    }

    static void methods() {
        run("last local", 1, 65535, m -> {
            m.visitVarInsn(ILOAD, 0);
            m.visitVarInsn(ISTORE, 65534);
            m.visitVarInsn(ILOAD, 65534);
            m.visitInsn(IRETURN);
        });
        run("most locals in use", 1, 65535, m -> {
            for (int i = 1; i <= 13000; i++) {
                m.visitVarInsn(ILOAD, 0);
                m.visitVarInsn(ISTORE, i * 5);
            }
            m.visitVarInsn(ILOAD, 65000);
            m.visitInsn(IRETURN);
        });
        run("deepest stack", 32000, 1, m -> {
            for (int i = 0; i < 32000; i++) m.visitVarInsn(ILOAD, 0);
            for (int i = 1; i < 32000; i++) m.visitInsn(IADD);
            m.visitInsn(IRETURN);
        });
        run("stores under a deep stack", 20001, 2, m -> {
            for (int i = 0; i < 20000; i++) m.visitVarInsn(ILOAD, 0);
            for (int i = 0; i < 20000; i++) {
                m.visitInsn(ICONST_1);
                m.visitVarInsn(ISTORE, 1);
            }
            m.visitInsn(IRETURN);
        });
        run("lookup switch", 1, 1, m -> {
            Label[] targets = labels(5000);
            int[] keys = new int[targets.length];
            Arrays.setAll(keys, i -> 7 * (i - 3000));
            m.visitVarInsn(ILOAD, 0);
            m.visitLookupSwitchInsn(targets[0], keys, targets);
            for (int i = 0; i < targets.length; i++) {
                block(m, targets[i]);
                m.visitIntInsn(SIPUSH, i);
                m.visitInsn(IRETURN);
            }
        });
        run("chain of backward jumps", 1, 1, m -> {
            Label[] blocks = labels(10000);
            m.visitJumpInsn(GOTO, blocks[blocks.length - 1]);
            block(m, blocks[0]);
            returnArgument(m);
            for (int i = 1; i < blocks.length; i++) {
                block(m, blocks[i]);
                m.visitJumpInsn(GOTO, blocks[i - 1]);
            }
        });
        run("most handlers", 2, 1, m -> handlers(m, 2, 65535, i -> "java/lang/Exception"));
        run("nested handlers", 2, 1, m -> handlers(m, 8000, 8000, i -> "java/lang/Exception"));
    }

    /** Divides by zero inside ranges that start at so many places and all end together. The innermost must win. */
    static void handlers(MethodVisitor m, int starts, int count, IntFunction<String> outerType) {
        Label[] from = labels(starts);
        Label end = new Label(), wrong = new Label();
        m.visitTryCatchBlock(from[starts - 1], end, end, "java/lang/ArithmeticException");
        for (int i = 1; i < count; i++)
            m.visitTryCatchBlock(from[starts - 1 - i % starts], end, wrong, outerType.apply(i));
        for (Label label : from) {
            m.visitLabel(label);
            m.visitIincInsn(0, 1);
        }
        m.visitInsn(ICONST_1);
        m.visitInsn(ICONST_0);
        m.visitInsn(IDIV);
        m.visitInsn(IRETURN);
        m.visitLabel(end);
        m.visitFrame(F_SAME1, 0, null, 1, new Object[] {"java/lang/Throwable"});
        returnArgument(m);
        m.visitLabel(wrong);
        m.visitFrame(F_SAME1, 0, null, 1, new Object[] {"java/lang/Throwable"});
        m.visitInsn(ATHROW);
    }

    static void manyCaughtTypes() {
        int count = 6000;
        Loader loader = Gen.load(method(2, 1, m -> handlers(m, count, count, i -> "E" + i)));
        for (int i = 1; i < count; i++) Gen.into(loader, Gen.raw(61, "public E" + i + " extends ~Exception"));
        attempt("nested handlers of many types", () -> loader.call("T.f", 7));
    }

    static void constants() {
        Gen gen = Gen.raw(61, "public T").method("public static g()V", "return");
        gen.writer.newUTF8("Code");
        gen.writer.newUTF8("()I");
        int last = 0;
        while (gen.writer.newConst(1_000_000 + last) < 65534) last++;
        gen.method("public static T()I", "ldc " + (1_000_000 + last) + ", ireturn");
        show("constant pool count", new ClassReader(gen.bytes()).getItemCount());
        attempt("last constant", () -> Gen.load(gen).call("T.T"));
    }

    static void dimensions() throws Throwable {
        String type = "[".repeat(255) + "I";
        Gen gen = Gen.raw(61, "public T").method("public static f()L~Object;",
                "maxs 255 0, " + "iconst_1, ".repeat(255) + "multianewarray " + type + " 255, areturn");
        Object array = Gen.load(gen).call("T.f");
        int depth = 0;
        for (Object level = array; level.getClass().isArray(); level = Array.get(level, 0)) depth++;
        show("dimensions", depth, array.getClass() == Class.forName(type));
        attempt("one more by reflection", () -> Array.newInstance(array.getClass(), 1));
        attempt("one more by name", () -> Class.forName("[" + type));
    }

    /** C0 extends C1, and so on. */
    static Loader hierarchy(int depth, String kind, String relation) {
        Loader loader = Gen.load(Gen.raw(61, kind + " C" + depth));
        for (int i = 0; i < depth; i++) Gen.into(loader, Gen.raw(61, kind + " C" + i + relation + " C" + (i + 1)));
        return loader;
    }

    static void hierarchies(String kind, String relation) {
        attempt(kind + ", 100 deep", () -> Class.forName("C0", true, hierarchy(100, kind, relation)).getName());
        attempt(kind + ", 20000 deep", () -> Class.forName("C0", true, hierarchy(20000, kind, relation)).getName());
    }

    public static void main(String[] args) throws Throwable {
        methods();
        manyCaughtTypes();
        constants();
        dimensions();
        hierarchies("public", " extends");
        hierarchies("public abstract interface", " implements");
    }
}
