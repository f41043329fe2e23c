// An error from linking an instruction reaches the handlers of its own method, with their locals and locks intact.
import static lib.Check.*;

import lib.Gen;
import lib.Loader;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

class Main {
    static final String[] INSTRUCTIONS = {
        "ldc Absent.class, pop", "ldc #0, pop", "ldc #1, pop", "ldc #2, pop", "ldc #3, pop2",
        "aload 0, instanceof Absent, pop", "aload 0, checkcast Absent, pop",
        "getstatic Absent.x:I, pop", "getstatic Absent.x:L~Object;, pop", "iconst_0, putstatic Absent.x:I",
        "aload 0, putstatic Absent.x:L~Object;", "getstatic Failing.x:I, pop", "iconst_0, putstatic Failing.x:I",
        "aconst_null, getfield Absent.x:I, pop", "new Absent, pop", "iconst_0, anewarray Absent, pop",
        "invokestatic Absent.f()V", "invokedynamic f()V #4",
        "aconst_null, aconst_null, invokevirtual ~invoke/MethodHandle.invokeExact(LAbsent;)V"};

    public static void main(String[] args) throws Throwable {
        Handle absent = new Handle(Opcodes.H_INVOKESTATIC, "Absent", "f", "()V", false);
        Object[] constants = {Type.getMethodType("(LAbsent;)V"), absent,
                new ConstantDynamic("c", "Ljava/lang/Object;", absent), new ConstantDynamic("c", "J", absent), absent};
        for (String instruction : INSTRUCTIONS) {
            // The collection comes where only the handler still needs local 1.
            String body = "new ~StringBuilder, dup, ldc 'caught, invokespecial ~StringBuilder.<init>(L~String;)V, astore 1, "
                    + "aload 0, ifnonnull from, invokestatic ~System.gc()V, ldc 'x, astore 0, from: " + instruction
                    + ", to: aconst_null, areturn, handler: pop, aload 1, areturn, try from to handler ~LinkageError";
            Loader loader = Gen.load(
                    Gen.of("public Failing").field("public static x:I").method("static <clinit>()V", "aconst_null, athrow"),
                    Gen.of("public User").method("public static catches(L~String;)L~Object;", body, constants)
                            .method("public static synchronized locks(L~String;)V", instruction + ", return", constants));
            Object first = loader.call("User.catches", (Object) null);
            hot(instruction + " " + first, () -> loader.call("User.catches", "x"));
            show("    unlocked", outcome(() -> loader.call("User.locks", "x")), !Thread.holdsLock(loader.loadClass("User")));
        }
    }
}
