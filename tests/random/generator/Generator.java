package generator;

import static generator.Universe.*;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/**
 * Writes a random, valid, terminating program for each seed: Generator FOLDER SEED...
 *
 * <p>Package seedN holds static methods in Code and, with jsr and ret, in Old; instance methods in the interface
 * Face, its implementation Base and three subclasses; constants in Early and Late; and Entries for the driver.
 */
public final class Generator {
    private static final int TINY_METHODS = 16, SMALL_METHODS = 10, LARGE_METHODS = 10;
    private static final int TINY_COST = 10, SMALL_COST = 50, LARGE_COST = 300;

    private final Universe universe;
    private final Map<String, ClassWriter> classes = new LinkedHashMap<>();
    private final String face, base;

    private Generator(long seed) {
        universe = new Universe(seed);
        face = universe.prefix + "Face";
        base = universe.base.getInternalName();
    }

    public static void main(String[] args) throws IOException {
        for (int i = 1; i < args.length; i++) new Generator(Long.parseLong(args[i])).write(Path.of(args[0]));
    }

    private void write(Path folder) throws IOException {
        addClass(face, ACC_INTERFACE | ACC_ABSTRACT, "java/lang/Object");
        addClass(universe.prefix + "Code", ACC_SUPER, "java/lang/Object");
        addClass(universe.prefix + "Old", ACC_SUPER, "java/lang/Object");
        for (String name : universe.nodeClasses) addNodeClass(name);
        addConstants(universe.prefix + "Early");
        for (int i = 0; i < TINY_METHODS; i++) addMethod(TINY_COST, this::tinyBody);
        for (int i = 0; i < SMALL_METHODS; i++) addMethod(SMALL_COST, body -> fullBody(body, 2, 2));
        addConstants(universe.prefix + "Late");
        for (int i = 0; i < LARGE_METHODS; i++) addMethod(LARGE_COST, body -> fullBody(body, 6, 3));
        // These cost more than any method may spend, so only the driver calls them.
        addMethod(LARGE_COST + 1, this::longLoopBody);
        addMethod(LARGE_COST + 1, this::longLoopBody);
        addMethod(LARGE_COST + 1, this::longLoopBody);
        addStatic(newCallee(INVOKESTATIC, staticOwner(), LARGE_COST + 1), this::oversizeBody);
        addEntries();

        Files.createDirectories(folder.resolve(universe.prefix));
        for (var entry : classes.entrySet())
            Files.write(folder.resolve(entry.getKey() + ".class"), entry.getValue().toByteArray());
    }

    private static boolean isOld(String className) { return className.endsWith("/Old"); }

    private void addClass(String name, int access, String parent, String... interfaces) {
        ClassWriter writer = new ClassWriter(isOld(name) ? ClassWriter.COMPUTE_MAXS : ClassWriter.COMPUTE_FRAMES) {
            @Override
            protected String getCommonSuperClass(String first, String second) {
                long generated = Stream.of(first, second).filter(universe.nodeClasses::contains).count();
                boolean hasNode = List.of(first, second).contains(NODE.getInternalName());
                return generated == 2 ? base : generated == 1 && hasNode ? NODE.getInternalName() : "java/lang/Object";
            }
        };
        writer.visit(isOld(name) ? V1_5 : V17, ACC_PUBLIC | access, name, null, parent, interfaces);
        writer.visitSource("generated", null);
        classes.put(name, writer);
    }

    private void define(String owner, int access, Callee method, Consumer<Body> content) {
        var out = classes.get(owner).visitMethod(access, method.name(), method.type().getDescriptor(), null, null);
        if (content == null) return;
        Body body = new Body(universe, out, owner, method, isOld(owner));
        if ((access & ACC_STATIC) == 0) {
            if (universe.nodeClasses.contains(owner)) body.declare(universe.base, false);
            else body.reserve(ANY);
        }
        for (Type parameter : method.type().getArgumentTypes()) body.declare(universe.valueTypeOf(parameter), true);
        content.accept(body);
        out.visitMaxs(0, 0);
    }

    /** A method that is not random, and that random code does not call. */
    private void defineFixed(String owner, int access, String name, String descriptor, Consumer<Body> content) {
        define(owner, ACC_PUBLIC | access, new Callee(0, owner, name, getMethodType(descriptor), 0), content);
    }

    private void addNodeClass(String name) {
        // Fourth extends Second, so that one method can be inherited through two levels.
        String parent = name.equals(base) ? NODE.getInternalName()
                : universe.nodeClasses.get(name.endsWith("Fourth") ? 1 : 0);
        addClass(name, ACC_SUPER, parent, name.equals(base) ? new String[] {face} : new String[0]);
        defineFixed(name, 0, "<init>", CONSTRUCTOR, body -> {
            body.locals.forEach(body::load);
            body.out.visitMethodInsn(INVOKESPECIAL, parent, "<init>", CONSTRUCTOR, false);
            body.op(RETURN);
        });
        defineFixed(name, ACC_STATIC, "make", getMethodDescriptor(universe.base), body -> {
            body.out.visitTypeInsn(NEW, name);
            body.op(DUP);
            body.readState("round");
            body.op(LCONST_1, ACONST_NULL);
            body.out.visitMethodInsn(INVOKESPECIAL, name, "<init>", CONSTRUCTOR, false);
            body.op(ARETURN);
        });
        defineFixed(name, ACC_STATIC, "<clinit>", "()V", body -> finishInitialiser(body, name));
    }

    /** The moment of each class's initialisation shows in the hash. */
    private static void finishInitialiser(Body body, String name) {
        body.out.visitLdcInsn(name);
        body.observe(ANY);
        body.op(RETURN);
    }

    /** Static finals that a decoder may fold. Those of Late are few among many, so it is initialised at odd times. */
    private void addConstants(String name) {
        addClass(name, ACC_SUPER, "java/lang/Object");
        List<Type> types = name.endsWith("Late") ? List.of(universe.number())
                : List.of(INT_TYPE, LONG_TYPE, FLOAT_TYPE, DOUBLE_TYPE, BOOLEAN_TYPE, INTS, universe.base);
        defineFixed(name, ACC_STATIC, "<clinit>", "()V", body -> {
            for (Type type : types) {
                Field field = new Field(name, "constant" + types.indexOf(type), type, true, true);
                classes.get(name).visitField(ACC_PUBLIC | ACC_STATIC | ACC_FINAL, field.name(), type.getDescriptor(),
                        null, null);
                if (type.equals(INTS)) {
                    body.op(ICONST_4);
                    body.out.visitIntInsn(NEWARRAY, T_INT);
                } else if (isReference(type)) {
                    body.expressions.makeNode(0);
                } else {
                    body.expressions.constant(universe.valueTypeOf(type));
                }
                body.access(field, true);
                universe.fields.add(field);
            }
            finishInitialiser(body, name);
        });
    }

    private String staticOwner() { return universe.prefix + (universe.oneIn(3) ? "Old" : "Code"); }

    private Callee newCallee(int opcode, String owner, int cost) {
        int count = universe.oneIn(3) ? universe.below(11) : universe.below(4);
        Type[] parameters = Stream.generate(universe::declaredType).limit(count).toArray(Type[]::new);
        Type result = universe.oneIn(8) ? VOID_TYPE : universe.declaredType();
        return new Callee(opcode, owner, "m" + universe.callees.size(), getMethodType(result, parameters), cost);
    }

    private int synchronizedOrNot() { return universe.oneIn(10) ? ACC_SYNCHRONIZED : 0; }

    private void addStatic(Callee method, Consumer<Body> content) {
        define(method.owner(), ACC_PUBLIC | ACC_STATIC | synchronizedOrNot(), method, content);
        universe.callees.add(method);
    }

    private void addMethod(int cost, Consumer<Body> content) {
        if (universe.oneIn(2)) {
            addStatic(newCallee(INVOKESTATIC, staticOwner(), cost), content);
            return;
        }
        boolean inInterface = universe.oneIn(2), isDefault = inInterface && universe.oneIn(3);
        boolean isFinal = !isDefault && universe.oneIn(6);
        Callee method = inInterface ? newCallee(INVOKEINTERFACE, face, cost) : newCallee(INVOKEVIRTUAL, base, cost);
        if (inInterface) define(face, ACC_PUBLIC | (isDefault ? 0 : ACC_ABSTRACT), method, isDefault ? content : null);
        if (!isDefault) define(base, ACC_PUBLIC | (isFinal ? ACC_FINAL : 0) | synchronizedOrNot(), method, content);
        for (String subclass : universe.nodeClasses.subList(1, 4)) {
            if (!isFinal && universe.oneIn(2)) define(subclass, ACC_PUBLIC | synchronizedOrNot(), method, content);
        }
        universe.callees.add(method);
    }

    /** Small enough to be inlined. */
    private void tinyBody(Body body) {
        if (body.self.type().getReturnType() == VOID_TYPE || universe.oneIn(4))
            body.statements.statement(universe.below(2));
        body.aboveStack(() -> body.statements.leave(1 + universe.below(2)));
    }

    private void declareLocals(Body body) {
        // Slots above 255 need the wide prefix.
        if (universe.oneIn(6)) body.nextSlot += 250;
        for (int count = 2 + universe.below(5); count > 0; count--) body.statements.declare(universe.valueType(), 1);
    }

    private void finish(Body body) {
        body.statements.observeLocals();
        body.statements.leave(2);
    }

    private void fullBody(Body body, int statements, int depth) {
        declareLocals(body);
        for (int i = 0; i < statements; i++) body.statements.statement(depth);
        finish(body);
    }

    private void longLoopBody(Body body) {
        declareLocals(body);
        new Flow(body).longLoop(3);
        finish(body);
    }

    /** Too many slots, or too much code, for 16-bit operands. */
    private void oversizeBody(Body body) {
        if (universe.oneIn(2)) {
            body.nextSlot += 8200;
            fullBody(body, 1, 1);
        } else {
            declareLocals(body);
            new Flow(body).farJumps();
            finish(body);
        }
    }

    private void addEntries() {
        String name = universe.prefix + "Entries";
        addClass(name, ACC_SUPER, "java/lang/Object", "driver/Program");
        defineFixed(name, 0, "<init>", "()V", body -> {
            body.out.visitVarInsn(ALOAD, 0);
            body.out.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
            body.op(RETURN);
        });
        defineFixed(name, 0, "methods", "()Ljava/lang/String;", body -> {
            body.out.visitLdcInsn(universe.callees.stream().map(c -> c.owner() + "." + c.name() + c.type())
                    .collect(Collectors.joining(" ")));
            body.op(ARETURN);
        });
        defineFixed(name, 0, "newNode", getMethodDescriptor(NODE, INT_TYPE), body -> select(body, 4, kind -> {
            body.expressions.makeNode(kind);
            body.op(ARETURN);
        }));
        defineFixed(name, 0, "call", "(I)V",
                body -> select(body, universe.callees.size(), i -> callWithInputs(body, universe.callees.get(i))));
    }

    /** A switch on the first argument. */
    private static void select(Body body, int count, IntConsumer branch) {
        Label[] cases = Stream.generate(Label::new).limit(count).toArray(Label[]::new);
        body.out.visitVarInsn(ILOAD, 1);
        body.out.visitTableSwitchInsn(0, count - 1, cases[0], cases);
        for (int i = 0; i < count; i++) {
            body.place(cases[i]);
            branch.accept(i);
        }
    }

    private void callWithInputs(Body body, Callee method) {
        if (method.opcode() != INVOKESTATIC) input(body, universe.base);
        for (Type parameter : method.type().getArgumentTypes()) input(body, parameter);
        body.newLine();
        body.out.visitMethodInsn(method.opcode(), method.owner(), method.name(), method.type().getDescriptor(),
                method.opcode() == INVOKEINTERFACE);
        if (method.type().getReturnType() != VOID_TYPE) body.observe(method.type().getReturnType());
        body.op(RETURN);
    }

    private void input(Body body, Type declared) {
        Type type = universe.valueTypeOf(declared);
        if (ARRAYS.contains(type)) {
            body.access(universe.fields.stream().filter(f -> f.type().equals(type)).findFirst().orElseThrow(), false);
            body.callStatic(STATE, "orNull", getMethodDescriptor(ANY, ANY));
            body.cast(type);
        } else if (isReference(type)) {
            body.callStatic(STATE, type.equals(ANY) ? "nextObject" : "nextNode", getMethodDescriptor(ANY));
            body.cast(type);
        } else {
            String word = List.of("Int", "Long", "Float", "Double").get(NUMBERS.indexOf(type));
            body.callStatic(STATE, "next" + word, getMethodDescriptor(type));
            body.narrow(declared);
        }
    }
}
