// What a redefinition changes, and what it leaves. Class X_1 is compiled as the next version of X_0.
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static lib.Check.*;

import java.io.FileOutputStream;
import java.lang.annotation.*;
import java.lang.instrument.*;
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.jar.*;
import lib.Gen;
import lib.Loader;
import org.objectweb.asm.*;

interface Face_0 { default int face() { return 10; } }
interface Face_1 { default int face() { return 11; } }

class Calls_0 implements Face_0, IntSupplier {
    static int initialised = 100;
    static int plain() { return 20; }
    public int getAsInt() { return 30; }
    synchronized int locked() { return hidden(); }
    private int hidden() { return 40; }
    static IntSupplier lambda() { return () -> 50; }
    static int neverCalled() { return 60; }
}
class Calls_1 implements Face_1, IntSupplier {
    static int initialised = 101;
    private int hidden() { return 41; }
    static int neverCalled() { return 61; }
    static IntSupplier lambda() { return () -> 51; }
    synchronized int locked() { return hidden(); }
    public int getAsInt() { return "0123456789".length() + 21; }
    static int plain() { return 21; }
}
class Heir extends Calls_0 {}

class Running_0 {
    static String run(Runnable pause) {
        pause.run();
        try {
            throw new IllegalStateException("old " + pause.hashCode() * 0);
        } catch (IllegalStateException e) {
            Supplier<String> late = () -> "old lambda";
            return e.getMessage() + ", " + late.get() + ", " + callee() + ", line " + Main.lineOf(e);
        }
    }
    static String callee() { return "old callee"; }
    static int fail(int[] values) { return values.length; }
    static StackWalker.StackFrame frame() { return StackWalker.getInstance().walk(s -> s.findFirst().get()); }
}
class Running_1 {
    static String run(Runnable pause) {
        Supplier<String> late = () -> "new lambda";
        return "new " + new TreeSet<>(List.of(2.5, 1.5)) + late.get();
    }
    static String callee() { return "new callee"; }
    static int fail(int[] values) { return 0; }
    static StackWalker.StackFrame frame() { return StackWalker.getInstance().walk(s -> null); }
}

class Spin_0 { static int value() { return 0; } }
class Spin_1 { static int value() { return 1; } }

@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD, ElementType.FIELD, ElementType.PARAMETER, ElementType.TYPE_USE})
@interface Note { String text(); long[] numbers() default {}; Thread.State state() default Thread.State.NEW; }

@Note(text = "class 0")
class Noted_0 {
    @Note(text = "field 0") List<String> field;
    @Note(text = "method 0") void method(@Note(text = "parameter 0") int x) {}
}
@Note(text = "class 1", numbers = {1L << 40, 7}, state = Thread.State.BLOCKED)
class Noted_1 {
    @Note(text = "field 1") List<@Note(text = "type 1") String> field;
    @Note(text = "method 1") void method(@Note(text = "parameter 1") int x) throws java.io.IOException {}
}

record Point_0(int x, String y) { int twice() { return 2 * x; } }
record Point_1(int x, String y) { int twice() { return x + x + 1; } }

record Box_0(List<String> items) {}
record Box_1(List<Integer> items) {}

class Text_0 { static String get() { return "text-a"; } }
class Text_1 { static String get() { return "text-b"; } }
class Guest_0 implements Supplier<Object> { public Object get() { return "guest 0"; } }
class Guest_1 implements Supplier<Object> { public Object get() { return (Supplier<String>) Guest_1.class::getName; } }

class Main {
    static Instrumentation instrumentation;

    public static void premain(String options, Instrumentation given) { instrumentation = given; }

    static byte[] replace(byte[] bytes, String from, String to) {
        return new String(bytes, ISO_8859_1).replace(from, to).getBytes(ISO_8859_1);
    }

    static ClassDefinition version(Class<?> type, int number) throws Exception {
        byte[] bytes = Loader.bytesOf(type.getName().replace("_0", "_" + number));
        for (String name : List.of(type.getName(), "Face_0")) bytes = replace(bytes, name.replace("_0", "_1"), name);
        return new ClassDefinition(type, bytes);
    }

    static void redefine(Class<?> type, int number) {
        try {
            instrumentation.redefineClasses(version(type, number));
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    static int lineOf(Throwable thrown) { return thrown.getStackTrace()[0].getLineNumber(); }

    static final MethodHandle HANDLE;
    static {
        try {
            HANDLE = MethodHandles.lookup().findStatic(Calls_0.class, "plain", MethodType.methodType(int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void calls() throws Throwable {
        Calls_0 object = new Calls_0(), heir = new Heir();
        IntSupplier lambda = Calls_0.lambda();
        IntSupplier[] many = {object, heir, () -> 1, () -> 2, () -> 3, lambda};
        Method method = Calls_0.class.getDeclaredMethod("plain");
        Call everyWay = () -> new int[] {Calls_0.plain(), object.getAsInt(), heir.locked(), heir.face(),
            ((Face_0) object).face(), lambda.getAsInt(), Calls_0.lambda().getAsInt(), (int) HANDLE.invokeExact(),
            (int) method.invoke(null), Arrays.stream(many).mapToInt(IntSupplier::getAsInt).sum(), Calls_0.initialised};
        hot("first", everyWay);
        instrumentation.redefineClasses(version(Calls_0.class, 1), version(Face_0.class, 1));
        hot("second", everyWay);
        show("never called before", Calls_0.neverCalled());
        instrumentation.redefineClasses(version(Calls_0.class, 1), version(Calls_0.class, 0));
        hot("back, with the class listed twice", everyWay);
        redefine(Point_0.class, 1);
        Point_0 point = new Point_0(3, "y");
        show("record", point, point.twice(), point.equals(new Point_0(3, "y")),
                Point_0.class.getRecordComponents()[1].getAccessor().invoke(point));
    }

    static void runningFrames() throws Throwable {
        Throwable earlier = null;
        try {
            Running_0.fail(null);
        } catch (NullPointerException e) {
            earlier = e;
        }
        Throwable thrown = earlier;
        StackWalker.StackFrame frame = Running_0.frame();
        show("running", Running_0.run(() -> {
            redefine(Running_0.class, 1);
            System.gc();
            int traced = new Throwable().getStackTrace()[1].getLineNumber();
            int walked = StackWalker.getInstance().walk(s -> s.toList()).get(1).getLineNumber();
            // HotSpot does not always know the line of a replaced method.
            show("old lines", traced == 45 || traced == -1, walked == 45 || walked == -1, lineOf(thrown),
                    frame.getLineNumber() == 55 || frame.getLineNumber() == -1);
        }));
        show("next call", Running_0.run(null));
        // The same in a version that can be freed.
        redefine(Running_0.class, 0);
        Throwable[] kept = {null};
        show("running again", Running_0.run(() -> {
            for (int i = 1; i < 6; i++) {
                redefine(Running_0.class, i % 2);
                System.gc();
            }
            kept[0] = new Throwable();
        }));
        System.gc();
        System.gc();
        show("after its frame has gone", kept[0].getStackTrace()[1].getMethodName());
    }

    static volatile long rounds;

    static void inlinedInLoops() throws Throwable {
        Thread spinner = spawn(() -> {
            for (long i = 1; Spin_0.value() == 0; i++) if (i % 1024 == 0) rounds = i;
        });
        eventually(() -> rounds > 300_000);
        redefine(Spin_0.class, 1);
        spinner.join();
        Semaphore go = new Semaphore(20_000);
        BlockingQueue<Integer> answers = new LinkedBlockingQueue<>();
        Thread waiter = spawn(() -> {
            while (true) {
                go.acquireUninterruptibly();
                answers.add(Spin_0.value());
            }
        });
        eventually(() -> answers.size() == 20_000 && waiter.getState() == Thread.State.WAITING);
        answers.clear();
        redefine(Spin_0.class, 0);
        go.release();
        show("the first call after waiting", answers.take());
    }

    static String describe(Note note) { return note.text() + text(note.numbers()) + note.state(); }

    static void reflection() throws Throwable {
        Method early = Noted_0.class.getDeclaredMethod("method", int.class);
        show("class", describe(Noted_0.class.getAnnotation(Note.class)));
        redefine(Noted_0.class, 1);
        Method late = Noted_0.class.getDeclaredMethod("method", int.class);
        var field = Noted_0.class.getDeclaredField("field");
        show("class", describe(Noted_0.class.getAnnotation(Note.class)));
        show("field", describe(field.getAnnotation(Note.class)),
                describe(((java.lang.reflect.AnnotatedParameterizedType) field.getAnnotatedType())
                        .getAnnotatedActualTypeArguments()[0].getAnnotation(Note.class)));
        redefine(Noted_0.class, 0);
        for (Method method : List.of(early, late))
            show("parsed late", describe(method.getAnnotation(Note.class)),
                    describe((Note) method.getParameterAnnotations()[0][0]), method.getExceptionTypes());
    }

    static Gen ruled(String header) { return Gen.of(header).field("static count:I"); }

    static Gen withBody(Gen gen) { return gen.method("static get()I", "iconst_2, ireturn"); }

    static void refusals() throws Throwable {
        Loader loader = new Loader().add("Ruled", ruled("Ruled").method("static get()I", "iconst_1, ireturn").bytes());
        Class<?> type = loader.loadClass("Ruled");
        byte[] good = withBody(ruled("Ruled")).bytes(), future = good.clone();
        future[7] = 120;
        Map<String, byte[]> files = new LinkedHashMap<>();
        files.put("cut short", Arrays.copyOf(good, 30));
        files.put("empty", new byte[0]);
        files.put("future", future);
        files.put("other name", withBody(ruled("Other")).bytes());
        files.put("superclass", withBody(ruled("Ruled extends ~Thread")).bytes());
        files.put("interface", withBody(ruled("Ruled implements ~Cloneable")).bytes());
        files.put("final", withBody(ruled("final Ruled")).bytes());
        files.put("new field", withBody(ruled("Ruled").field("more:I")).bytes());
        files.put("changed field", withBody(Gen.of("Ruled").field("static volatile count:I")).bytes());
        files.put("new method", withBody(ruled("Ruled")).method("private static more()V", "return").bytes());
        files.put("no method", ruled("Ruled").bytes());
        files.put("synchronized", ruled("Ruled").method("static synchronized get()I", "iconst_2, ireturn").bytes());
        files.put("ill typed", ruled("Ruled").method("static get()I", "aconst_null, ireturn").bytes());
        ClassWriter nested = new ClassWriter(0);
        new ClassReader(good).accept(nested, 0);
        nested.visitNestHost("Main");
        files.put("nest", nested.toByteArray());
        for (var file : files.entrySet()) {
            try {
                instrumentation.redefineClasses(version(Text_0.class, 1), new ClassDefinition(type, file.getValue()));
            } catch (Throwable t) {
                show(file.getKey(), t.getClass().getSimpleName(), t.getMessage(), loader.call("Ruled.get"), Text_0.get());
            }
        }
        attempt("generic component", () -> instrumentation.redefineClasses(version(Box_0.class, 1)));
        byte[] old = good.clone(), oldAndBad = files.get("ill typed");
        old[7] = oldAndBad[7] = 48;
        attempt("old and ill typed", () -> instrumentation.redefineClasses(new ClassDefinition(type, oldAndBad)));
        instrumentation.redefineClasses(new ClassDefinition(type, old));
        show("old", loader.call("Ruled.get"));
        Runnable lambda = () -> {};
        for (Class<?> fixed : List.of(int.class, Main[].class, lambda.getClass(), String.class))
            show("modifiable", instrumentation.isModifiableClass(fixed), outcome(() -> {
                instrumentation.retransformClasses(fixed);
                return "done";
            }));
    }

    record Replacer(String label, String from, String to) implements ClassFileTransformer {
        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain,
                byte[] bytes) {
            if (!name.equals("Text_0") || loader == Main.class.getClassLoader()) return null;
            String file = new String(bytes, ISO_8859_1);
            show(label, redefined != null, file.substring(file.indexOf("text-")).substring(0, 6));
            return replace(bytes, from, to);
        }
    }

    static void transformers() throws Throwable {
        Replacer second = new Replacer("  can retransform", "text-c", "text-d");
        Replacer first = new Replacer("  cannot", "text-a", "text-c");
        instrumentation.addTransformer(second, true);
        instrumentation.addTransformer(first);
        Loader loader = new Loader().copy("Text_0");
        Class<?> type = loader.loadClass("Text_0");
        show("loaded", loader.call("Text_0.get"));
        instrumentation.retransformClasses(type);
        show("retransformed", loader.call("Text_0.get"));
        instrumentation.removeTransformer(second);
        instrumentation.retransformClasses(type);
        show("with none", loader.call("Text_0.get"));
        redefine(type, 1);
        show("redefined", loader.call("Text_0.get"));
        instrumentation.removeTransformer(first);
    }

    /** Makes a static method of the JDK return early if its first argument, an int, is `magic`. */
    record Diverter(Class<?> type, String method, int magic, Object result, int opcode) implements ClassFileTransformer {
        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain,
                byte[] bytes) {
            if (redefined != type) return null;
            byte[] copy = bytes.clone();
            copy[7] = Opcodes.V17; // ASM refuses versions that are newer than itself.
            ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            new ClassReader(copy).accept(new ClassVisitor(Opcodes.ASM9, writer) {
                @Override
                public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] e) {
                    MethodVisitor out = super.visitMethod(access, name, type, generic, e);
                    if (!method.equals(name.concat(type))) return out;
                    Label usual = new Label();
                    out.visitVarInsn(Opcodes.ILOAD, 0);
                    out.visitLdcInsn(magic);
                    out.visitJumpInsn(Opcodes.IF_ICMPNE, usual);
                    out.visitLdcInsn(result);
                    out.visitInsn(opcode);
                    out.visitLabel(usual);
                    out.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
                    out.visitInsn(Opcodes.NOP);
                    return out;
                }
            }, 0);
            return writer.toByteArray();
        }
    }

    static void divert(Diverter diverter, Call call) throws Throwable {
        hot("stock", call);
        instrumentation.addTransformer(diverter, true);
        instrumentation.retransformClasses(diverter.type);
        hot("changed", call);
        instrumentation.removeTransformer(diverter);
        instrumentation.retransformClasses(diverter.type);
        hot("restored", call);
    }

    static void library() throws Throwable {
        // The VM's own code for a method of another class stands in for the changed one too.
        divert(new Diverter(Character.class, "digit(CI)I", '7', 3, Opcodes.IRETURN), () -> Long.parseLong("170"));
        divert(new Diverter(Integer.class, "bitCount(I)I", 0x7777, -5, Opcodes.IRETURN), () -> Integer.bitCount(0x7777));
        divert(new Diverter(Integer.class, "toString(I)Ljava/lang/String;", 424242, "many", Opcodes.ARETURN),
                () -> Integer.toString(424242));
    }

    static WeakReference<Object> visit() throws Throwable {
        Loader loader = new Loader().copy("Guest_0");
        Supplier<Object> guest = loader.create("Guest_0");
        for (int i = 0; i < 4; i++) {
            byte[] bytes = replace(Loader.bytesOf("Guest_0"), "guest 0", "guest " + i);
            instrumentation.redefineClasses(new ClassDefinition(guest.getClass(), bytes));
            hot("guest", guest::get);
        }
        redefine(guest.getClass(), 1);
        show("guest", ((Supplier<?>) guest.get()).get());
        return new WeakReference<>(loader);
    }

    public static void main(String[] args) throws Throwable {
        if (instrumentation == null) {
            Manifest manifest = new Manifest();
            for (String line : List.of("Manifest-Version=1.0", "Premain-Class=Main", "Can-Redefine-Classes=true",
                         "Can-Retransform-Classes=true"))
                manifest.getMainAttributes().putValue(line.split("=")[0], line.split("=")[1]);
            new JarOutputStream(new FileOutputStream("agent.jar"), manifest).close();
            return;
        }
        calls();
        runningFrames();
        inlinedInLoops();
        reflection();
        refusals();
        transformers();
        library();
        WeakReference<Object> loader = visit();
        show("unloaded", afterGc(() -> loader.get() == null));
        System.gc();
    }
}
