// What an agent or --patch-module has made of a class of the JDK is what runs, also where the VM has code of
// its own for a method, or for one that calls it. Each changed method reports its calls in a system property.
import java.io.*;
import java.lang.instrument.*;
import java.nio.file.*;
import java.security.*;
import java.util.*;
import java.util.function.*;
import java.util.jar.*;
import org.objectweb.asm.*;

class Main {
    /** The method to change in each class. */
    static final Map<String, String> METHODS = Map.of("java/util/Random", "next", "java/util/Base64$Encoder",
            "encodeBlock", "java/util/DualPivotQuicksort", "sort", "jdk/internal/math/FloatingDecimal", "parseDouble",
            "sun/security/provider/ByteArrayAccess", "b2iBig64", "java/lang/runtime/ObjectMethods", "bootstrap",
            "java/lang/invoke/InnerClassLambdaMetafactory", "buildCallSite", "java/lang/invoke/StringConcatFactory",
            "makeConcatWithConstants");

    record Point(int x) {}

    static byte[] change(String name, byte[] original) {
        byte[] bytes = original.clone();
        bytes[7] = Opcodes.V17; // ASM refuses versions that are newer than itself.
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String type, String generic, String[] e) {
                return new MethodVisitor(Opcodes.ASM9, super.visitMethod(access, method, type, generic, e)) {
                    @Override
                    public void visitCode() {
                        if (!method.equals(METHODS.get(name))) return;
                        visitLdcInsn(name);
                        visitLdcInsn("ran");
                        visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/System", "setProperty",
                                "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;", false);
                        visitInsn(Opcodes.POP);
                    }
                };
            }
        }, 0);
        return writer.toByteArray();
    }

    public static void premain(String options, Instrumentation instrumentation) {
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override
            public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] b) {
                return METHODS.containsKey(name) ? change(name, b) : b.clone();
            }
        });
    }

    static void writeFiles() throws IOException {
        for (String name : METHODS.keySet()) {
            Path file = Path.of("patch", name + ".class");
            Files.createDirectories(file.getParent());
            Files.write(file, change(name, Object.class.getResourceAsStream("/" + name + ".class").readAllBytes()));
        }
        byte[] text = "Manifest-Version: 1\nPremain-Class: Main\n".getBytes();
        Manifest manifest = new Manifest(new ByteArrayInputStream(text));
        new JarOutputStream(new FileOutputStream("agent.jar"), manifest).close();
    }

    static void report(String name, Object result) {
        System.out.println(name.concat(" ").concat(System.getProperty(name, "did not run")).concat(": ")
                        .concat(result.toString()));
    }

    public static void main(String[] args) throws Exception {
        if (args[0].equals("write")) {
            writeFiles();
            return;
        }
        for (String name : METHODS.keySet()) System.clearProperty(name);
        report("java/util/Random", new Random(1).nextInt());
        report("java/util/Base64$Encoder", Base64.getEncoder().encodeToString(new byte[6]));
        int[] numbers = {3, 1, 2};
        Arrays.sort(numbers);
        report("java/util/DualPivotQuicksort", numbers[0]);
        report("jdk/internal/math/FloatingDecimal", Double.parseDouble("1.5"));
        // Long enough for the VM to want libcrypto.
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(new byte[40_000]);
        report("sun/security/provider/ByteArrayAccess", digest[0]);
        report("java/lang/runtime/ObjectMethods", new Point(7).hashCode());
        // The JDK may have loaded these two before an agent starts.
        if (args[0].equals("agent")) return;
        System.clearProperty("java/lang/invoke/InnerClassLambdaMetafactory");
        report("java/lang/invoke/InnerClassLambdaMetafactory", ((IntSupplier) () -> numbers[1]).getAsInt());
        System.clearProperty("java/lang/invoke/StringConcatFactory");
        report("java/lang/invoke/StringConcatFactory", "#" + numbers[2]);
    }
}
