// Default-method selection and package-private overriding (JVMS 5.4.5, 5.4.6), in shapes javac refuses.
import static lib.Check.*;

import java.lang.invoke.MethodHandle;
import lib.Gen;
import lib.Loader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;

class Main {
    static final String M = "m()L~String;";
    static Gen says(Gen g, String access, String word) {
        return g.method(access + " " + M, "ldc '" + word + ", areturn");
    }
    static Gen face(String header) { return Gen.of("public abstract interface " + header); }
    static Gen type(String header) { return Gen.of("public " + header).ctor(); }
    static Gen caller(Gen g, String name, String call) {
        return g.method("public static " + name + "(L~Object;)L~String;",
                "aload 0, checkcast " + call.split(" ")[1] + ", " + call + "." + M + ", areturn");
    }

    public static void main(String[] args) throws Throwable {
        Loader l = Gen.load(says(face("I"), "public", "I"), says(face("J implements I"), "public", "J"),
                says(face("K"), "public", "K"), face("Again implements I").method("public abstract " + M, null),
                face("Abs").method("public abstract " + M, null), says(face("Stat"), "public static", "Stat"),
                says(face("Priv"), "private", "Priv"), type("Specific implements I J"),
                type("Inherits extends OnlyI implements J"), type("OnlyI implements I"),
                type("Reabstracted implements Again"), type("WithAbstract implements Abs I"),
                type("WithStatic implements Stat Priv I"), says(type("Own"), "public", "Own"),
                type("ClassWins extends Own implements J"), says(type("Hidden implements I"), "", "Hidden"),
                says(type("Resolves implements I K"), "public", "Resolves"), type("Conflict implements I K"),
                type("Stranger"), Gen.of("public abstract Blank").ctor().method("public abstract " + M, null),
                type("AbstractWins extends Blank implements I"),
                type("Super extends Inherits")
                        .method("public " + M, "aload 0, invokespecial Inherits." + M + ", areturn"),
                caller(Gen.of("public Call"), "viaI", "invokeinterface I"));
        for (String name :
                "OnlyI Specific Inherits Reabstracted WithAbstract WithStatic ClassWins AbstractWins Hidden Resolves Super Stranger"
                        .split(" ")) {
            Object receiver = l.create(name);
            hot(name, () -> l.call("Call.viaI", receiver));
        }
        // The specification names IncompatibleClassChangeError; HotSpot throws its subclass AbstractMethodError.
        hot("Conflict", () -> {
            try {
                return l.call("Call.viaI", (Object) l.create("Conflict"));
            } catch (IncompatibleClassChangeError e) {
                return "refused";
            }
        });

        Loader p = Gen.load(caller(says(type("p/A"), "", "A"), "call", "invokevirtual p/A"),
                caller(says(type("q/B extends p/A"), "public", "B"), "call", "invokevirtual q/B"),
                says(type("p/C extends q/B"), "public", "C"), says(type("p/Wide extends p/A"), "public", "Wide"),
                says(type("q/Through extends p/Wide"), "public", "Through"),
                says(type("p/Private extends p/A"), "private", "Private"),
                says(type("p/Static extends p/A"), "static", "Static"));
        Loader other = Gen.into(new Loader(p), says(type("p/Foreign extends p/A"), "public", "Foreign"));
        for (String name : "p.A q.B p.C p.Wide q.Through p.Private p.Static p.Foreign".split(" ")) {
            Object receiver = other.create(name);
            hot("A.m on " + name, () -> p.call("p.A.call", receiver));
        }
        hot("B.m on p.C", () -> p.call("q.B.call", (Object) p.create("p.C")));

        // invokespecial starts from the direct superclass, and passes over the static methods that it meets.
        for (String between : new String[] {"public static", "private static", "private", "public"}) {
            Handle top = new Handle(Opcodes.H_INVOKESPECIAL, "Top", "m", "()Ljava/lang/String;", false);
            Loader s = Gen.load(says(type("Top"), "public", "Top"), says(type("Mid extends Top"), between, "Mid"),
                    type("Low extends Mid"),
                    type("Leaf extends Low")
                            .method("public static call(LLeaf;)L~String;", "aload 0, invokespecial Top." + M + ", areturn")
                            .method("public static handle()L~Object;", "ldc #0, areturn", top));
            Object leaf = s.create("Leaf");
            hot("special past " + between, () -> s.call("Leaf.call", leaf));
            attempt("its handle", () -> ((MethodHandle) s.call("Leaf.handle")).invoke(leaf));
        }

        // The verifier lets any object pass for an interface, so invokespecial checks its receiver there.
        Loader r = Gen.load(says(face("Up"), "public", "Up"), type("Down implements Own"), type("Aside implements Up"),
                says(face("Own implements Up"), "private", "Own")
                        .method("public static own(L~Object;)L~String;", "aload 0, checkcast Up, invokestatic Own.pass(LOwn;)L~String; itf, areturn")
                        .method("private static pass(LOwn;)L~String;", "aload 0, invokespecial Own." + M + " itf, areturn")
                        .method("public static up(L~Object;)L~String;", "aload 0, checkcast Up, invokestatic Own.passUp(LOwn;)L~String; itf, areturn")
                        .method("private static passUp(LOwn;)L~String;", "aload 0, invokespecial Up." + M + " itf, areturn"));
        for (Object receiver : new Object[] {r.create("Down"), r.create("Aside"), null}) {
            String name = receiver == null ? "null" : receiver.getClass().getName();
            hot("special on " + name, () -> r.call("Own.own", receiver));
            hot("super on " + name, () -> r.call("Own.up", receiver));
        }
    }
}
