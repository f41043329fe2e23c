// Writes a two-module application for source-module.sh, which also runs a program from source.
import java.io.*;
import java.util.function.*;
import org.objectweb.asm.*;
import lib.Gen;

class Main {
    static void write(String path, byte[] bytes) throws IOException {
        var file = java.nio.file.Path.of(path);
        java.nio.file.Files.createDirectories(file.getParent());
        java.nio.file.Files.write(file, bytes);
    }
    static void module(String name, Consumer<org.objectweb.asm.ModuleVisitor> body) throws IOException {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(61, Opcodes.ACC_MODULE, "module-info", null, null, null);
        var module = writer.visitModule(name, 0, "1.2");
        module.visitRequire("java.base", Opcodes.ACC_MANDATED, null);
        body.accept(module);
        write("mods/" + name + "/module-info.class", writer.toByteArray());
    }
    static String print(String code) {
        return "getstatic ~System.out:Ljava/io/PrintStream;, " + code
                + ", invokevirtual java/io/PrintStream.println(L~Object;)V, ";
    }

    public static void main(String[] args) throws Throwable {
        module("app", m -> {
            m.visitRequire("util", 0, null);
            m.visitUse("java/lang/Runnable");
            m.visitMainClass("app/Start");
        });
        module("util", m -> m.visitProvide("java/lang/Runnable", "util/Job"));
        write("mods/util/util/Job.class",
                Gen.of("public util/Job implements ~Runnable")
                        .ctor()
                        .method("public run()V", print("ldc 'service") + "return")
                        .method("public static inner()V", print("ldc 'unexported") + "return")
                        .bytes());
        write("mods/app/app/Start.class",
                Gen.of("public app/Start")
                        .method("public static main([L~String;)V",
                                print("ldc app/Start.class, invokevirtual ~Class.getModule()L~Module;")
                                        + print("new ~Error, dup, invokespecial ~Error.<init>()V, invokevirtual ~Error.getStackTrace()[L~StackTraceElement;, iconst_0, aaload")
                                        + "ldc ~Runnable.class, invokestatic java/util/ServiceLoader.load(L~Class;)Ljava/util/ServiceLoader;, invokevirtual java/util/ServiceLoader.iterator()Ljava/util/Iterator;, "
                                        + "invokeinterface java/util/Iterator.next()L~Object;, invokeinterface ~Runnable.run()V, invokestatic util/Job.inner()V, return")
                        .bytes());
    }
}
