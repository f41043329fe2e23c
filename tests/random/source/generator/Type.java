package source.generator;

import java.util.List;

/** The types of generated values. */
enum Type {
    BOOLEAN("boolean", "z", "(State.nextInt() & 1) == 0"),
    BYTE("byte", "b", "(byte) State.nextInt()"),
    CHAR("char", "c", "(char) State.nextInt()"),
    SHORT("short", "s", "(short) State.nextInt()"),
    INT("int", "i", "State.nextInt()"),
    LONG("long", "j", "State.nextLong()"),
    FLOAT("float", "f", "State.nextFloat()"),
    DOUBLE("double", "d", "State.nextDouble()"),
    /** The root of the program's own classes. */
    ITEM("Item", null, "(Item) Inputs.item()"),
    /** A functional interface, which Item implements too. */
    FACE("Face", null, "face()"),
    OBJECT("Object", "any", "Inputs.object()"),
    STRING("String", null, "Inputs.string()"),
    BYTES(BYTE, "Inputs.bytes()"),
    CHARS(CHAR, "Inputs.chars()"),
    SHORTS(SHORT, "Inputs.shorts()"),
    INTS(INT, "Inputs.ints()"),
    LONGS(LONG, "Inputs.longs()"),
    DOUBLES(DOUBLE, "Inputs.doubles()"),
    ITEMS(ITEM, "(Item[]) Inputs.items()");

    static final List<Type> PRIMITIVES = List.of(BOOLEAN, BYTE, CHAR, SHORT, INT, LONG, FLOAT, DOUBLE);
    static final List<Type> ARRAYS = List.of(BYTES, CHARS, SHORTS, INTS, LONGS, DOUBLES, ITEMS);

    private final String source;
    /** The field of this type in Cell and in Globals, or null. */
    final String field;
    /** An expression for a fresh input, about which the optimiser knows little. */
    final String input;
    /** Null unless this is an array. */
    final Type element;

    Type(String source, String field, String input) { this(source, field, input, null); }

    Type(Type element, String input) { this(element + "[]", null, input, element); }

    Type(String source, String field, String input, Type element) {
        this.source = source;
        this.field = field;
        this.input = input;
        this.element = element;
    }

    boolean isPrimitive() { return compareTo(DOUBLE) <= 0; }

    boolean isFloating() { return this == FLOAT || this == DOUBLE; }

    @Override
    public String toString() { return source; }
}
