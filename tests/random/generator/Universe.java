package generator;

import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import driver.Node;
import driver.Statics;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.objectweb.asm.Type;

/** What the methods of one seed's program can name, and the source of every random choice. */
final class Universe {
    record Field(String owner, String name, Type type, boolean isStatic, boolean isFinal) {}

    /** `opcode` is how the method is usually called; `cost` bounds, roughly, the operations of one call. */
    record Callee(int opcode, String owner, String name, Type type, int cost) {}

    static final String STATE = "driver/State";
    static final Type ANY = getType(Object.class), NODE = getType(Node.class);
    static final Type NODES = getType(Node[].class), ROWS = getType(int[][].class), INTS = getType(int[].class);
    static final String CONSTRUCTOR = getMethodDescriptor(VOID_TYPE, INT_TYPE, LONG_TYPE, NODE);
    static final List<Type> NUMBERS = List.of(INT_TYPE, LONG_TYPE, FLOAT_TYPE, DOUBLE_TYPE);
    static final List<Type> NARROW = List.of(BOOLEAN_TYPE, BYTE_TYPE, CHAR_TYPE, SHORT_TYPE);
    static final List<Type> ARRAYS = Stream.of("[Z", "[B", "[C", "[S", "[I", "[J", "[F", "[D", "[[I", "[Ldriver/Node;")
            .map(Type::getType).toList();

    final Random random;
    final String prefix;
    /** The generated subclass of Node, and its subclasses in the order in which the driver starts to use them. */
    final Type base;
    final List<String> nodeClasses;
    final List<Field> fields = new ArrayList<>();
    /** A method may call only those before it, so every call ends. */
    final List<Callee> callees = new ArrayList<>();

    Universe(long seed) {
        random = new Random(new Random(seed).nextLong() ^ seed << 20);
        prefix = "seed" + seed + "/";
        base = getObjectType(prefix + "Base");
        nodeClasses = List.of(prefix + "Base", prefix + "Second", prefix + "Third", prefix + "Fourth");
        addFieldsOf(Node.class);
        addFieldsOf(Statics.class);
    }

    private void addFieldsOf(Class<?> owner) {
        Arrays.stream(owner.getFields()).sorted(Comparator.comparing(java.lang.reflect.Field::getName)).forEach(
                field -> fields.add(new Field(getInternalName(owner), field.getName(), getType(field.getType()),
                        Modifier.isStatic(field.getModifiers()), Modifier.isFinal(field.getModifiers()))));
    }

    int below(int limit) { return random.nextInt(limit); }
    boolean oneIn(int count) { return below(count) == 0; }
    <T> T pick(List<T> choices) { return choices.get(below(choices.size())); }
    int pick(int... choices) { return choices[below(choices.length)]; }

    Type number() { return oneIn(2) ? INT_TYPE : pick(NUMBERS); }
    Type reference() { return oneIn(2) ? base : oneIn(4) ? ANY : pick(ARRAYS); }
    /** A type that an expression or a local can have. */
    Type valueType() { return oneIn(3) ? reference() : number(); }
    /** A type that a parameter or a result can have. */
    Type declaredType() { return oneIn(6) ? pick(NARROW) : valueType(); }

    /** The type of an expression that reads, or is stored in, a place of the declared type. */
    Type valueTypeOf(Type declared) {
        return NARROW.contains(declared) ? INT_TYPE : declared.equals(NODE) ? base : declared;
    }

    static boolean isReference(Type type) { return type.getSort() >= ARRAY; }
    static Type elementOf(Type array) { return getType(array.getDescriptor().substring(1)); }

    /** The operand of newarray. */
    static int arrayCode(Type element) { return T_BOOLEAN + "ZCFDBSIJ".indexOf(element.getDescriptor()); }
}
