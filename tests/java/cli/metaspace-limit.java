import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

class Main {
    static final int CLASSES = 3000;

    static class Loader extends ClassLoader {
        Class<?> define(byte[] file) {
            return defineClass(null, file, 0, file.length);
        }
    }

    static void define(String how, byte[] file, Consumer<Class<?>> use, List<Object> kept) {
        String outcome = "all defined";
        try {
            for (int i = 0; i < CLASSES; i++)
                use.accept(new Loader().define(file));
        } catch (OutOfMemoryError e) {
            kept.clear();
            outcome = e.getMessage();
        }
        kept.clear();
        System.out.print(how);
        System.out.print(": ");
        System.out.println(outcome);
    }

    public static void main(String[] args) throws Exception {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
            if (pool.getName().equals("Metaspace"))
                System.out.println(pool.getUsage().getMax());
        byte[] file = Main.class.getResourceAsStream("/org/objectweb/asm/MethodVisitor.class").readAllBytes();
        List<Object> kept = new ArrayList<>();
        define("dropped", file, loaded -> {}, kept);
        define("softly kept", file, loaded -> kept.add(new SoftReference<>(loaded)), kept);
        define("kept", file, kept::add, kept);
        define("dropped again", file, loaded -> {}, kept);
    }
}
