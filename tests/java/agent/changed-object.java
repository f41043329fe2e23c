// A patched constructor of Object runs, and objects are still finalized.
import static lib.Check.*;

import java.nio.file.*;
import lib.Gen;
import org.objectweb.asm.*;

class Main {
    static volatile boolean finalized;

    static class Mortal {
        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() { finalized = true; }
    }

    static void writePatch() throws Exception {
        byte[] bytes = Object.class.getResourceAsStream("Object.class").readAllBytes();
        bytes[7] = Opcodes.V17; // ASM refuses versions that are newer than itself.
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String type, String generic, String[] e) {
                MethodVisitor out = super.visitMethod(access, method, type, generic, e);
                if (method.equals("<init>"))
                    out.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Tally", "add", "()V", false);
                return out;
            }
        }, 0);
        Path folder = Files.createDirectories(Path.of("patch/java/lang"));
        Files.write(folder.resolve("Object.class"), writer.toByteArray());
        String add = "getstatic ~Tally.count:I, iconst_1, iadd, putstatic ~Tally.count:I, return";
        Gen tally = Gen.of("public ~Tally").field("public static count:I").method("static add()V", add);
        Files.write(folder.resolve("Tally.class"), tally.bytes());
    }

    public static void main(String[] args) throws Throwable {
        if (args.length > 0) {
            writePatch();
            return;
        }
        var count = Class.forName("java.lang.Tally").getField("count");
        int before = count.getInt(null);
        for (int i = 0; i < 10_000; i++) sink = new Object();
        show("counted", count.getInt(null) - before >= 9_000);
        sink = new Mortal();
        sink = null;
        show("finalized", afterGc(() -> finalized));
    }
}
