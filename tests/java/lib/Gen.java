package lib;

import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Field;
import java.util.*;
import org.objectweb.asm.*;

/**
 * A small text assembler over ASM, for classes that javac never emits.
 *
 * <pre>
 * header   "public abstract p/A extends B implements I J"     ("~" stands for "java/lang/" everywhere)
 * member   "public static f(IL~String;)J"  or  "private x:I"
 * code     instructions separated by commas, each with an optional "label:" in front
 *          iload 0 | iinc 0 -1 | ifeq label | new A | newarray int | getfield A.x:I | invokestatic A.f()V [itf]
 *          ldc 1 | ldc 1L | ldc 1.5F | ldc 1.5D | ldc 'text | ldc A.class | ldc #0 (#n: the nth extra argument)
 *          tableswitch LOW DEFAULT LABEL... | lookupswitch DEFAULT KEY LABEL... | invokedynamic f()V #0 ARG...
 *          try FROM TO HANDLER TYPE|any | maxs STACK LOCALS | frame LOCAL... / STACK...
 * </pre>
 */
public final class Gen {
    private static final Map<String, Object> CONSTANTS = new HashMap<>();
    static {
        try {
            for (Field f : Opcodes.class.getFields()) CONSTANTS.put(f.getName().toLowerCase(Locale.ROOT), f.get(null));
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    public final ClassWriter writer;
    private final String name;
    private String parent = "java/lang/Object";

    /** A Java 17 class with computed frames and limits. */
    public static Gen of(String header) { return new Gen(V17, ClassWriter.COMPUTE_FRAMES, header); }

    /** A class of the given version with nothing computed: limits are 8 unless the code has "maxs". */
    public static Gen raw(int version, String header) { return new Gen(version, 0, header); }

    /** A new loader holding these classes. */
    public static Loader load(Gen... classes) { return into(new Loader(), classes); }

    public static Loader into(Loader loader, Gen... classes) {
        for (Gen c : classes) loader.add(c.name.replace('/', '.'), c.bytes());
        return loader;
    }

    private Gen(int version, int compute, String header) {
        writer = new ClassWriter(compute) {
            @Override
            protected String getCommonSuperClass(String a, String b) {
                return "java/lang/Object";
            }
        };
        Deque<String> words = words(header);
        int access = access(words);
        name = words.poll();
        if (words.remove("extends")) parent = words.poll();
        words.remove("implements");
        writer.visit(version, access, name, null, parent, words.toArray(new String[0]));
    }

    public byte[] bytes() { return writer.toByteArray(); }

    public Gen field(String member) { return field(member, null); }

    public Gen field(String member, Object constant) {
        Deque<String> words = words(member);
        int access = access(words);
        String[] parts = words.poll().split(":");
        writer.visitField(access, parts[0], parts[1], null, constant);
        return this;
    }

    /** Adds a public constructor without arguments. */
    public Gen ctor() { return method("public <init>()V", "aload 0, invokespecial " + parent + ".<init>()V, return"); }

    /** Adds a method; null code means no Code attribute. */
    public Gen method(String member, String code, Object... extra) {
        Deque<String> words = words(member);
        int access = access(words), paren = words.peek().indexOf('(');
        MethodVisitor out =
                writer.visitMethod(access, words.peek().substring(0, paren), words.peek().substring(paren), null, null);
        if (code != null) new Body(out, extra).assemble(code);
        return this;
    }

    private static Deque<String> words(String text) {
        return new ArrayDeque<>(Arrays.asList(text.replace("~", "java/lang/").trim().split(" +")));
    }

    private static int access(Deque<String> words) {
        int access = 0;
        while (CONSTANTS.containsKey("acc_" + words.peek())) access |= (Integer) CONSTANTS.get("acc_" + words.poll());
        return access;
    }

    private static final class Body {
        final Map<String, Label> labels = new HashMap<>();
        final MethodVisitor out;
        final Object[] extra;
        int maxStack = 8, maxLocals = 8;

        Body(MethodVisitor out, Object[] extra) {
            this.out = out;
            this.extra = extra;
        }

        void assemble(String code) {
            for (String instruction : code.split(",")) {
                if (instruction.isBlank()) continue;
                Deque<String> words = words(instruction);
                while (!words.isEmpty() && words.peek().endsWith(":"))
                    out.visitLabel(label(words.poll().replace(":", "")));
                if (!words.isEmpty()) emit(words.poll(), words.toArray(new String[0]));
            }
            out.visitMaxs(maxStack, maxLocals);
        }

        void emit(String mnemonic, String[] a) {
            switch (mnemonic) {
                case "try":
                    out.visitTryCatchBlock(label(a[0]), label(a[1]), label(a[2]), a[3].equals("any") ? null : a[3]);
                    return;
                case "maxs":
                    maxStack = number(a[0]);
                    maxLocals = number(a[1]);
                    return;
                case "frame":
                    int slash = Arrays.asList(a).indexOf("/");
                    out.visitFrame(
                            F_NEW, slash, types(a, 0, slash), a.length - slash - 1, types(a, slash + 1, a.length));
                    return;
            }
            int op = (Integer) CONSTANTS.get(mnemonic);
            if (a.length == 0) {
                out.visitInsn(op);
            } else if (op == LDC) {
                out.visitLdcInsn(constant(a[0]));
            } else if (op == BIPUSH || op == SIPUSH) {
                out.visitIntInsn(op, number(a[0]));
            } else if (op == NEWARRAY) {
                out.visitIntInsn(op, (Integer) CONSTANTS.get("t_" + a[0]));
            } else if (op == MULTIANEWARRAY) {
                out.visitMultiANewArrayInsn(a[0], number(a[1]));
            } else if (op == IINC) {
                out.visitIincInsn(number(a[0]), number(a[1]));
            } else if (op <= ASTORE || op == RET) {
                out.visitVarInsn(op, number(a[0]));
            } else if (op <= JSR || op == IFNULL || op == IFNONNULL) {
                out.visitJumpInsn(op, label(a[0]));
            } else if (op == TABLESWITCH) {
                Label[] targets = new Label[a.length - 2];
                for (int i = 0; i < targets.length; i++) targets[i] = label(a[i + 2]);
                out.visitTableSwitchInsn(number(a[0]), number(a[0]) + targets.length - 1, label(a[1]), targets);
            } else if (op == LOOKUPSWITCH) {
                int[] keys = new int[a.length / 2];
                Label[] targets = new Label[keys.length];
                for (int i = 0; i < keys.length; i++) {
                    keys[i] = number(a[2 * i + 1]);
                    targets[i] = label(a[2 * i + 2]);
                }
                out.visitLookupSwitchInsn(label(a[0]), keys, targets);
            } else if (op <= PUTFIELD) {
                String[] parts = a[0].split("[.:]");
                out.visitFieldInsn(op, parts[0], parts[1], parts[2]);
            } else if (op <= INVOKEINTERFACE) {
                int dot = a[0].indexOf('.'), paren = a[0].indexOf('(');
                out.visitMethodInsn(op, a[0].substring(0, dot), a[0].substring(dot + 1, paren), a[0].substring(paren),
                        op == INVOKEINTERFACE || a.length > 1);
            } else if (op == INVOKEDYNAMIC) {
                int paren = a[0].indexOf('(');
                Object[] arguments = new Object[a.length - 2];
                for (int i = 0; i < arguments.length; i++) arguments[i] = constant(a[i + 2]);
                out.visitInvokeDynamicInsn(
                        a[0].substring(0, paren), a[0].substring(paren), (Handle) constant(a[1]), arguments);
            } else {
                out.visitTypeInsn(op, a[0]);
            }
        }

        Label label(String name) {
            labels.putIfAbsent(name, new Label());
            return labels.get(name);
        }
        static int number(String word) { return Integer.parseInt(word); }

        /** Frame entries: top, integer, long, float, double, null, uninitialized_this, a class, or @label of a new. */
        Object[] types(String[] words, int from, int to) {
            Object[] types = new Object[to - from];
            for (int i = from; i < to; i++) {
                types[i - from] = words[i].startsWith("@") ? label(words[i].substring(1))
                                                           : CONSTANTS.getOrDefault(words[i], words[i]);
            }
            return types;
        }

        Object constant(String word) {
            String rest = word.substring(1), stem = word.substring(0, word.length() - 1);
            if (word.startsWith("'")) return rest;
            if (word.startsWith("#")) return extra[number(rest)];
            if (word.endsWith(".class")) return Type.getObjectType(word.replace(".class", ""));
            if (word.endsWith("L")) return Long.valueOf(stem);
            if (word.endsWith("F")) return Float.valueOf(stem);
            if (word.endsWith("D")) return Double.valueOf(stem);
            return number(word);
        }
    }
}
