// The JDK's @Contended classes and fields have cache lines to themselves. Other classes' annotations do not count.
import static lib.Check.*;

import java.lang.reflect.*;
import java.util.*;
import lib.*;
import org.objectweb.asm.*;

class Main {
    static final String CONTENDED = "Ljdk/internal/vm/annotation/Contended;";
    static sun.misc.Unsafe unsafe;

    /** Each field is "name:descriptor", then "@" if it is contended, and then any group. */
    static Gen shape(String header, String... fields) {
        Gen gen = Gen.of(header).ctor();
        for (String field : fields) {
            String[] parts = field.split("[:@]", -1);
            FieldVisitor visitor = gen.writer.visitField(Opcodes.ACC_PUBLIC, parts[0], parts[1], null, null);
            if (parts.length < 3) continue;
            AnnotationVisitor annotation = visitor.visitAnnotation(CONTENDED, true);
            if (!parts[2].isEmpty()) annotation.visit("value", parts[2]);
            annotation.visitEnd();
        }
        return gen;
    }

    static void write() throws Exception {
        String object = "Ljava/lang/Object;";
        Gen whole = shape("public Whole", "a:B", "b:" + object);
        whole.writer.visitAnnotation(CONTENDED, true).visitEnd();
        Map<String, Gen> shapes = Map.of("Whole", whole, "Below", shape("public Below extends Whole", "c:B"), "Groups",
                shape("public Groups", "a:" + object, "b:" + object + "@x", "c:B@y", "d:" + object, "e:J@x", "f:I@",
                        "g:" + object + "@", "h:B", "i:" + object + "@y"));
        for (var shape : shapes.entrySet())
            java.nio.file.Files.write(java.nio.file.Path.of(shape.getKey() + ".class"), shape.getValue().bytes());
    }

    /** Prints the fields in sets that lie close together, with "-" for the header. */
    static void describe(Class<?> type) throws Throwable {
        TreeMap<Long, String> places = new TreeMap<>(Map.of(0L, "-"));
        for (Field field : type.getFields()) places.put(unsafe.objectFieldOffset(field), field.getName());
        Set<String> sets = new TreeSet<>();
        while (!places.isEmpty()) {
            var near = places.headMap(places.firstKey() + 128);
            sets.add(String.join("", new TreeSet<>(near.values())));
            near.clear();
        }
        Object instance = type.getConstructor().newInstance();
        List<Field> references = Arrays.stream(type.getFields()).filter(f -> f.getType() == Object.class).toList();
        for (Field field : references) field.set(instance, new StringBuilder(field.getName()));
        System.gc();
        churn(20);
        boolean kept = true;
        for (Field field : references) kept &= field.get(instance).toString().equals(field.getName());
        show(type.getName(), sets, kept);
    }

    public static void main(String[] args) throws Throwable {
        if (args.length > 0) {
            write();
            return;
        }
        Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (sun.misc.Unsafe) field.get(null);
        for (String name : List.of("Whole", "Below", "Groups")) describe(Class.forName(name));
        Class<?> cell = Class.forName("java.util.concurrent.atomic.Striped64$Cell");
        show("LongAdder's cell", unsafe.objectFieldOffset(cell.getDeclaredField("value")) > 128);
    }
}
