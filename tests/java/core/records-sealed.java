// Record, PermittedSubclasses and nest attributes, ObjectMethods call sites, and hidden classes.
import static lib.Check.*;

import java.io.*;
import java.lang.annotation.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
import lib.Gen;

class Main {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Note {
        String value();
    }
    sealed interface Shape permits Dot, Pair, Open {}
    record Dot(@Note("x") byte x, double y, char z, String name) implements Shape, Serializable {
        Dot {
            if (x < 0) throw new IllegalArgumentException();
        }
    }
    record Pair<T>(List<T> left, int... right) implements Shape {}
    static non-sealed class Open implements Shape {}
    record Nothing() {}
    private static int secret = 7;
    static Dot dot(double y) { return new Dot((byte) 1, y, 'z', null); }

    public static void main(String[] args) throws Throwable {
        hot("toString", () -> dot(-0.0) + " " + new Nothing() + " " + new Pair<>(List.of(1), (int[]) null));
        hot("equals",
                () -> List.of(dot(Double.NaN).equals(dot(Double.NaN)), dot(0.0).equals(dot(-0.0)),
                                dot(1).equals(null), dot(1).equals("x"),
                                new Pair<>(null, 1).equals(new Pair<>(null, 1)),
                                dot(2).hashCode() == dot(2).hashCode()));
        for (Class<?> type : List.of(Dot.class, Pair.class))
            for (RecordComponent c : type.getRecordComponents())
                show("component", c.getName(), c.getGenericType(), c.getGenericSignature(), c.getAccessor(),
                        c.getAnnotations());
        show("kinds", Dot.class.isRecord(), Record.class.isRecord(), Open.class.getRecordComponents(),
                Nothing.class.getRecordComponents(), Dot.class.getDeclaredConstructors()[0].getParameters());
        attempt("record fields stay final", () -> {
            Field f = Dot.class.getDeclaredField("y");
            f.setAccessible(true);
            f.set(dot(1), 2.0);
        });
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(dot(2.5));
        }
        show("deserialised", new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject());
        show("sealed", Shape.class.isSealed(), Open.class.isSealed(), Open.class.getPermittedSubclasses(),
                Stream.of(Shape.class.getPermittedSubclasses()).map(Class::getName).sorted().toList());
        show("nest", Dot.class.getNestHost(), Dot.class.isNestmateOf(Open.class),
                Stream.of(Dot.class.getNestMembers()).map(Class::getName).sorted().toList());
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        attempt("unlisted subclass", () -> lookup.defineClass(Gen.of("Intruder implements Main$Shape").bytes()));
        attempt("subclass of the open branch", () -> lookup.defineClass(Gen.of("Welcome extends Main$Open").bytes()));
        byte[] peek =
                Gen.of("public Peek implements java/util/function/IntSupplier")
                        .ctor()
                        .field("static calls:I")
                        .method("public getAsInt()I",
                                "getstatic Peek.calls:I, iconst_1, iadd, dup, putstatic Peek.calls:I, getstatic Main.secret:I, imul, ireturn")
                        .bytes();
        for (boolean nestmate : new boolean[] {true, true, false}) {
            Class<?> hidden =
                    (nestmate ? lookup.defineHiddenClass(peek, true, MethodHandles.Lookup.ClassOption.NESTMATE)
                              : lookup.defineHiddenClass(peek, true))
                            .lookupClass();
            IntSupplier instance = (IntSupplier) hidden.getConstructor().newInstance();
            show("hidden", hidden.isHidden(), hidden.getName().startsWith("Peek/"), hidden.getCanonicalName(),
                    hidden.getNestHost() == Main.class, outcome(() -> instance.getAsInt() + instance.getAsInt()),
                    outcome(() -> Class.forName(hidden.getName())));
        }
    }
}
