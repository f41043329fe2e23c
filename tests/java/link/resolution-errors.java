// Each LinkageError of loading and resolution, raised by the instruction that needs the link and by no earlier one.
import static lib.Check.*;

import java.util.*;
import lib.Gen;
import lib.Loader;

class Main {
    static Gen[] world(Gen... more) {
        List<Gen> all = new ArrayList<>(List.of(more));
        all.add(Gen.of("public p/C")
                        .ctor()
                        .field("public i:I")
                        .field("public static s:I")
                        .field("public static final k:I")
                        .field("public final fi:I")
                        .field("private static hidden:I")
                        .field("static local:I")
                        .method("public v()V", "return")
                        .method("public static st()V", "return")
                        .method("private static priv()V", "return")
                        .method("protected static prot()V", "return")
                        .method("public static native nat()V", null)
                        .method("public final fin()V", "return"));
        all.add(Gen.of("public abstract interface p/I")
                        .method("public abstract m()V", null)
                        .method("public static st()V", "return"));
        all.addAll(List.of(Gen.of("public p/Lazy implements p/I").ctor(), Gen.of("public p/D extends p/C"),
                Gen.of("p/Local"), Gen.of("public abstract p/Abs").ctor(), Gen.of("public final p/Final")));
        return all.toArray(new Gen[0]);
    }
    static void use(String code) {
        Loader l = Gen.load(world(
                Gen.of("public T").method("static f(Z)V", "iload 0, ifeq skip, " + code + ", return, skip: return")));
        String skipped = outcome(() -> {
            l.call("T.f", false);
            return "fine";
        }),
               first = outcome(() -> l.call("T.f", true));
        show(code, skipped, "|", first, "| again", first.equals(outcome(() -> l.call("T.f", true))));
    }
    static void load(String label, Gen... classes) {
        attempt(label, () -> Class.forName("T", true, Gen.load(world(classes))));
    }

    public static void main(String[] args) throws Throwable {
        String c = "new p/C, dup, invokespecial p/C.<init>()V, ",
               lazy = "new p/Lazy, dup, invokespecial p/Lazy.<init>()V, ";
        for (String code : List.of("new Absent", "ldc [LAbsent;.class", "iconst_0, anewarray Absent",
                     "ldc 'x, instanceof Absent", "aconst_null, checkcast Absent", "new p/Abs", "new p/I",
                     "new p/Local", "iconst_0, anewarray p/Local", "getstatic p/C.absent:I", "getstatic p/C.s:J",
                     "getstatic p/D.s:I", "getstatic p/C.i:I", c + "getfield p/C.s:I",
                     "aconst_null, getfield p/C.absent:I", "getstatic p/C.hidden:I", "getstatic p/C.local:I",
                     "iconst_0, putstatic p/C.k:I", c + "iconst_0, putfield p/C.fi:I", "invokestatic p/C.absent()V",
                     "invokestatic p/C.v()V", c + "invokevirtual p/C.st()V", "aconst_null, invokevirtual p/C.absent()V",
                     "invokestatic p/C.priv()V", "invokestatic p/C.prot()V", "invokestatic p/C.nat()V",
                     "new p/D, invokespecial p/D.<init>()V", "aconst_null, invokevirtual p/I.m()V",
                     "aconst_null, invokeinterface p/C.v()V", "invokestatic p/I.st()V", "invokestatic p/I.st()V itf",
                     "invokestatic p/C.st()V itf", "invokestatic p/Lazy.st()V", c + "invokeinterface p/I.m()V",
                     lazy + "invokeinterface p/I.m()V", lazy + "invokevirtual p/Lazy.m()V",
                     lazy + "invokeinterface p/I.st()V", lazy + "invokeinterface p/I.hashCode()I"))
            use(code);
        load("missing superclass", Gen.of("T extends Absent"));
        load("missing interface", Gen.of("T implements Absent"));
        load("own superclass", Gen.of("T extends T"));
        load("cycle", Gen.of("T extends U"), Gen.of("U extends T"));
        load("interface cycle", Gen.of("abstract interface T implements U"),
                Gen.of("abstract interface U implements T"));
        load("extends an interface", Gen.of("T extends p/I"));
        load("implements a class", Gen.of("T implements p/C"));
        load("extends a final class", Gen.of("T extends p/Final"));
        load("overrides a final method", Gen.of("T extends p/C").method("public fin()V", "return"));
        load("inaccessible superclass", Gen.of("T extends p/Local"));
        try {
            Gen.load(Gen.of("T").method("static f()V", "new a/b/Gone, return")).call("T.f");
        } catch (NoClassDefFoundError e) {
            show("name and cause", e.getMessage(), e.getCause());
        }
    }
}
