import java.io.FileOutputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import org.objectweb.asm.*;

/** Java agents that change classes as they load. With an argument, it writes their jars. */
class Main {
    static Instrumentation instrumentation;

    static class Greeting {
        static String text() {
            return "plain";
        }
    }

    static class Broken {}

    static class Thrown {}

    /** Appends its options to Greeting's text, and makes two classes of the JDK call a class on the boot path. */
    record Rewriter(String options) implements ClassFileTransformer {
        @Override
        public byte[] transform(Module module, ClassLoader loader, String name, Class<?> redefined,
                ProtectionDomain domain, byte[] bytes) {
            if (name.equals("Main$Broken")) return Arrays.copyOf(bytes, 20);
            if (name.equals("Main$Thrown")) throw new IllegalStateException();
            if (!List.of("Main$Greeting", "java/util/zip/Adler32", "java/sql/SQLWarning").contains(name)) return null;
            System.out.println(options + " sees " + name + " in " + module.getName() + " of "
                    + (loader == null ? null : loader.getName()) + ", with a domain: " + (domain != null));
            bytes[7] = Opcodes.V17; // ASM refuses versions that are newer than itself.
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            new ClassReader(bytes).accept(new ClassVisitor(Opcodes.ASM9, writer) {
                @Override
                public MethodVisitor visitMethod(int access, String method, String type, String generic, String[] e) {
                    return new MethodVisitor(Opcodes.ASM9, super.visitMethod(access, method, type, generic, e)) {
                        @Override
                        public void visitLdcInsn(Object value) {
                            super.visitLdcInsn(method.equals("text") ? value + "+" + options : value);
                        }

                        @Override
                        public void visitCode() {
                            if (method.equals("<init>"))
                                visitMethodInsn(Opcodes.INVOKESTATIC, "Probe", "hit", "()V", false);
                        }
                    };
                }
            }, 0);
            return writer.toByteArray();
        }
    }

    public static void premain(String options, Instrumentation given) {
        System.out.println("premain " + options + " on " + Thread.currentThread().getName());
        instrumentation = given;
        given.addTransformer(new Rewriter(options));
    }

    public static void agentmain(String options, Instrumentation given) {
        premain("launcher", given);
    }

    static byte[] probe(String name) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(Opcodes.V11, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", null);
        MethodVisitor hit = writer.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, "hit", "()V", null, null);
        hit.visitFieldInsn(Opcodes.GETSTATIC, "java/lang/System", "out", "Ljava/io/PrintStream;");
        hit.visitLdcInsn("hit");
        hit.visitMethodInsn(Opcodes.INVOKEVIRTUAL, "java/io/PrintStream", "println", "(Ljava/lang/String;)V", false);
        hit.visitInsn(Opcodes.RETURN);
        hit.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    static void jar(String file, String entry, byte[] bytes) throws Exception {
        try (JarOutputStream out = new JarOutputStream(new FileOutputStream(file))) {
            out.putNextEntry(new JarEntry(entry));
            out.write(bytes);
        }
    }

    static void manifest(String file, String... lines) throws Exception {
        jar(file, "META-INF/MANIFEST.MF", (String.join("\r\n", lines) + "\r\n").getBytes(StandardCharsets.UTF_8));
    }

    static void writeJars() throws Exception {
        jar("probe.jar", "Probe.class", probe("Probe"));
        jar("boot.jar", "OnBoot.class", probe("OnBoot"));
        jar("syst\u00e8me.jar", "OnSystem.class", probe("OnSystem"));
        manifest("an agent \u00e9.jar", "Premain-Class: Main", "Boot-Class-Path: probe.jar");
        manifest("app.jar", "Main-Class: Main", "Launcher-Agent-Class: Main", "Class-Path: classes/ asm.jar");
    }

    static void askInstrumentation() throws Exception {
        instrumentation.appendToBootstrapClassLoaderSearch(new JarFile("boot.jar"));
        instrumentation.appendToSystemClassLoaderSearch(new JarFile("syst\u00e8me.jar"));
        System.out.println(Class.forName("OnBoot").getClassLoader() + " "
                + Class.forName("OnSystem").getClassLoader().getName());
        List<Class<?>> wanted = List.of(String.class, int[].class, Main.class, Main[].class, int.class);
        for (Class<?>[] classes : List.of(instrumentation.getAllLoadedClasses(),
                instrumentation.getInitiatedClasses(null),
                instrumentation.getInitiatedClasses(Main.class.getClassLoader())))
            System.out.println(wanted.stream().filter(Arrays.asList(classes)::contains).toList());
        System.out.println(instrumentation.getObjectSize(new long[100]));
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            writeJars();
            return;
        }
        System.out.println(Greeting.text());
        try {
            System.out.println(Thrown.class.getName() + " " + Broken.class.getName());
        } catch (ClassFormatError e) {
            System.out.println(e.getClass());
        }
        if (!System.getProperty("java.class.path").equals("app.jar")) {
            Module base = new java.util.zip.Adler32().getClass().getModule();
            new java.sql.SQLWarning();
            System.out.println(base.canRead(Main.class.getModule()));
        }
        askInstrumentation();
    }
}
