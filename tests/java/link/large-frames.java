// flags: -Xmx64m -Xss4m
// asan: quarantine_size_mb=1
// Methods with thousands of slots, blocks, handlers and subroutine calls keep their references across a
// collection, and take little memory. With an argument it prints the time and the memory that each takes.
import static lib.Check.*;
import static org.objectweb.asm.Opcodes.*;

import java.nio.file.*;
import java.util.Arrays;
import java.util.function.Consumer;
import lib.*;
import org.objectweb.asm.*;

class Main {
    static final long MOST_GROWTH_KB = System.getProperty("java.vm.name").contains("Weft") ? 50_000 : Long.MAX_VALUE;
    static final int LOCALS = 2400, GOTO_W = 200;
    static boolean verbose;

    static long residentKb() throws Exception {
        for (String line : Files.readAllLines(Path.of("/proc/self/status")))
            if (line.startsWith("VmRSS")) return Long.parseLong(line.replaceAll("\\D", ""));
        throw new AssertionError();
    }

    static void run(String label, int version, int maxStack, int maxLocals, Consumer<MethodVisitor> body)
            throws Throwable {
        Gen gen = Gen.raw(version, "public T");
        MethodVisitor m = gen.writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "f", "(I)I", null, null);
        m.visitCode();
        body.accept(m);
        m.visitMaxs(maxStack, maxLocals);
        Loader loader = Gen.load(gen, digestClass());
        long start = System.nanoTime();
        Class.forName("T", true, loader);
        long linked = System.nanoTime(), before = residentKb();
        Object result = loader.call("T.f", 7);
        long end = System.nanoTime(), growth = residentKb() - before;
        show(label, result, growth < MOST_GROWTH_KB ? "in little memory" : growth + " KB");
        if (verbose)
            System.out.printf("    link %d ms, run %d ms, %d KB%n", (linked - start) / 1000000, (end - linked) / 1000000, growth);
    }

    static void repeat(MethodVisitor m, int count, int... opcodes) {
        for (int i = 0; i < count; i++)
            for (int opcode : opcodes) m.visitInsn(opcode);
    }

    static void collect(MethodVisitor m) { m.visitMethodInsn(INVOKESTATIC, "java/lang/System", "gc", "()V", false); }

    /** Pushes an array as long as the argument. */
    static void pushArray(MethodVisitor m) {
        m.visitVarInsn(ILOAD, 0);
        m.visitIntInsn(NEWARRAY, T_INT);
    }

    static void addLength(MethodVisitor m, int local) {
        m.visitVarInsn(ALOAD, local);
        m.visitInsn(ARRAYLENGTH);
        m.visitVarInsn(ILOAD, 0);
        m.visitInsn(IADD);
        m.visitVarInsn(ISTORE, 0);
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

    static void branchIfNegative(MethodVisitor m, Label target) {
        m.visitVarInsn(ILOAD, 0);
        m.visitJumpInsn(IFLT, target);
    }

    /** Gives locals 1 to LOCALS an array each, and collects. */
    static void fillLocals(MethodVisitor m) {
        for (int i = 1; i <= LOCALS; i++) {
            pushArray(m);
            m.visitVarInsn(ASTORE, i);
        }
        Object[] types = new Object[LOCALS + 1];
        Arrays.setAll(types, i -> i == 0 ? INTEGER : "[I");
        m.visitFrame(F_FULL, types.length, types, 0, null);
        collect(m);
    }

    static void withLocals(String label, Consumer<MethodVisitor> body) throws Throwable {
        run(label, 61, 2, LOCALS + 1, m -> {
            fillLocals(m);
            body.accept(m);
            returnArgument(m);
        });
    }

    static void flows() throws Throwable {
        withLocals("overlapping loops", m -> {
            Label[] heads = labels(LOCALS + 1);
            block(m, heads[0]);
            m.visitInsn(NOP);
            for (int i = 1; i <= LOCALS; i++) {
                block(m, heads[i]);
                addLength(m, i);
                branchIfNegative(m, heads[i - 1]);
            }
        });
        withLocals("nested loops", m -> {
            Label[] heads = labels(LOCALS);
            for (int i = 0; i < LOCALS; i++) {
                block(m, heads[i]);
                addLength(m, i + 1);
            }
            for (int i = LOCALS; i-- > 0; ) branchIfNegative(m, heads[i]);
        });
        withLocals("a handler for each local", m -> {
            Label[] starts = labels(LOCALS), handlers = labels(LOCALS);
            Label end = new Label();
            for (int i = 0; i < LOCALS; i++) m.visitTryCatchBlock(starts[i], end, handlers[i], null);
            for (Label start : starts) {
                m.visitLabel(start);
                m.visitMethodInsn(INVOKESTATIC, "java/lang/Thread", "onSpinWait", "()V", false);
            }
            collect(m);
            m.visitInsn(ACONST_NULL);
            m.visitInsn(ATHROW);
            m.visitLabel(end);
            for (int i = 0; i < LOCALS; i++) {
                m.visitLabel(handlers[i]);
                m.visitFrame(F_SAME1, 0, null, 1, new Object[] {"java/lang/Throwable"});
                m.visitVarInsn(ALOAD, LOCALS - i);
                m.visitInsn(ARRAYLENGTH);
                m.visitInsn(IRETURN);
            }
            block(m, new Label());
        });
    }

    static void stacks() throws Throwable {
        run("deep stack of references", 61, 12001, 1, m -> {
            for (int i = 0; i < 12000; i++) pushArray(m);
            collect(m);
            m.visitInsn(ARRAYLENGTH);
            repeat(m, 11999, SWAP, POP);
            m.visitInsn(IRETURN);
        });
        run("deep stack of ints", 61, 21001, 1, m -> {
            for (int i = 0; i < 21000; i++) {
                m.visitVarInsn(ILOAD, 0);
                m.visitInsn(INEG);
            }
            collect(m);
            repeat(m, 20999, IADD);
            m.visitInsn(IRETURN);
        });
        // These are old classes, which have no stack maps.
        run("blocks under a deep stack", 49, 20002, 1, m -> {
            pushArray(m);
            repeat(m, 20000, DUP);
            for (Label next : labels(8000)) {
                m.visitJumpInsn(GOTO, next);
                m.visitLabel(next);
            }
            collect(m);
            repeat(m, 10000, POP2);
            m.visitInsn(ARRAYLENGTH);
            m.visitInsn(IRETURN);
        });
        run("subroutines with two callers each", 49, 2, 3, m -> {
            Label[] subroutines = labels(1500);
            pushArray(m);
            m.visitVarInsn(ASTORE, 2);
            for (int i = 0; i < 2 * subroutines.length; i++) m.visitJumpInsn(JSR, subroutines[i % subroutines.length]);
            collect(m);
            addLength(m, 2);
            returnArgument(m);
            for (Label subroutine : subroutines) {
                m.visitLabel(subroutine);
                m.visitVarInsn(ASTORE, 1);
                m.visitIincInsn(0, 1);
                m.visitVarInsn(RET, 1);
            }
        });
    }

    /** Descriptors of 240 entries. */
    static final String MIXTURE = "(" + "[IIJ".repeat(60) + ")I", PAIRS = "(" + "[II".repeat(120) + ")I";

    /** Hashes the top entries into the argument. */
    static void digest(MethodVisitor m, String descriptor) {
        m.visitMethodInsn(INVOKESTATIC, "Digest", "of", descriptor, false);
        m.visitVarInsn(ILOAD, 0);
        m.visitIntInsn(BIPUSH, 31);
        m.visitInsn(IMUL);
        m.visitInsn(IADD);
        m.visitVarInsn(ISTORE, 0);
    }

    static Gen digestClass() {
        StringBuilder code = new StringBuilder("iconst_0, ");
        for (int local = 0; local < 240; local += 4)
            code.append("iconst_3, imul, aload " + local + ", arraylength, iadd, iload " + (local + 1) + ", ixor, lload "
                    + (local + 2) + ", bipush 20, lushr, l2i, iadd, ");
        return Gen.of("public Digest").method("public static of" + MIXTURE, code + "ireturn")
                .method("public static of" + PAIRS, "aload 0, arraylength, aload 238, arraylength, imul, iload 1, iadd, iload 239, iadd, ireturn");
    }

    /** Pushes 240 entries for digest, different each time. */
    static void pushMixture(MethodVisitor m) {
        for (int i = 0; i < 60; i++) {
            m.visitIincInsn(0, 1);
            pushArray(m);
            m.visitVarInsn(ILOAD, 0);
            m.visitInsn(DUP);
            m.visitInsn(I2L);
            m.visitIntInsn(BIPUSH, 33);
            m.visitInsn(LSHL);
        }
    }

    /** The stack is 65,520 deep, with mixtures at both ends and around depth 40,960. */
    static void overfull(MethodVisitor m, Runnable atTop) {
        for (int local = 2; local < 400; local++) {
            m.visitInsn(ICONST_0);
            m.visitVarInsn(ISTORE, local);
        }
        for (int gap : new int[] {169, 101}) {
            pushMixture(m);
            pushArray(m);
            m.visitVarInsn(ILOAD, 0);
            repeat(m, gap * 120 - 1, DUP2);
        }
        pushMixture(m);
        atTop.run();
        for (int gap : new int[] {101, 169}) {
            digest(m, MIXTURE);
            for (int i = 0; i < gap; i++) digest(m, PAIRS);
        }
        digest(m, MIXTURE);
        returnArgument(m);
    }

    static void overfullFrames() throws Throwable {
        run("more slots than 16 bits can name", 61, 65535, 400, m -> overfull(m, () -> collect(m)));
        run("the same over an entry that is a reference only on the path not taken", 61, 65535, 400, m -> {
            Label joined = new Label(), late = new Label();
            pushArray(m);
            branchIfNegative(m, joined);
            m.visitInsn(POP);
            m.visitJumpInsn(GOTO_W, late);
            m.visitLabel(joined);
            m.visitFrame(F_SAME1, 0, null, 1, new Object[] {TOP});
            overfull(m, () -> collect(m));
            block(m, late);
            m.visitLdcInsn(2000000001);
            m.visitJumpInsn(GOTO_W, joined);
        });
        run("the same with a loop, a subroutine and a handler", 49, 65535, 400, m -> {
            Label loop = new Label(), subroutine = new Label(), end = new Label(), handler = new Label();
            m.visitTryCatchBlock(loop, end, handler, null);
            overfull(m, () -> {
                m.visitLabel(loop);
                m.visitJumpInsn(JSR, subroutine);
                m.visitInsn(POP);
                m.visitJumpInsn(JSR, subroutine);
                m.visitInsn(ARRAYLENGTH);
                m.visitIntInsn(SIPUSH, 195);
                m.visitJumpInsn(IF_ICMPLT, loop);
                m.visitLabel(end);
            });
            m.visitLabel(subroutine);
            m.visitVarInsn(ASTORE, 1);
            m.visitIincInsn(0, 1);
            pushArray(m);
            collect(m);
            m.visitVarInsn(RET, 1);
            m.visitLabel(handler);
            m.visitInsn(ATHROW);
        });
    }

    public static void main(String[] args) throws Throwable {
        verbose = args.length > 0;
        flows();
        stacks();
        overfullFrames();
    }
}
