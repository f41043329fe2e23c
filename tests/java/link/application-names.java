// The application's own loader checks names as strictly as any loader that the program makes.
import static lib.Check.*;

import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.BiConsumer;
import org.objectweb.asm.*;

class Main {
    static int count;

    static void define(String kind, BiConsumer<ClassWriter, String> add) {
        for (String name : List.of("fine", "a;b", "a[b", "")) {
            ClassWriter writer = new ClassWriter(0);
            writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, "Named" + count++, null, "java/lang/Object", null);
            add.accept(writer, name);
            attempt(kind + " '" + name + "'", () -> MethodHandles.lookup().defineClass(writer.toByteArray()) != null);
        }
    }

    public static void main(String[] args) {
        Handle bootstrap = new Handle(Opcodes.H_INVOKESTATIC, "Other", "f", "()V", false);
        define("field", (writer, name) -> writer.visitField(0, name, "I", null, null));
        define("method", (writer, name) -> writer.visitMethod(Opcodes.ACC_NATIVE, name, "()V", null, null));
        define("class", (writer, name) -> writer.newClass(name));
        define("field reference", (writer, name) -> writer.newField("Other", name, "I"));
        define("method reference", (writer, name) -> writer.newMethod("Other", name, "()V", false));
        define("dynamic constant", (writer, name) -> writer.newConstantDynamic(name, "I", bootstrap));
    }
}
