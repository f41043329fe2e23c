// A method handle constant resolves its class, then its member, and last the classes in its descriptor.
import static lib.Check.*;
import static org.objectweb.asm.Opcodes.*;

import lib.*;
import org.objectweb.asm.Handle;

class Main {
    static void load(int kind, String owner, String name, String descriptor) {
        Gen target = Gen.of("public Target")
                             .ctor()
                             .field("public static shared:LAbsent;")
                             .field("private static own:LAbsent;")
                             .method("public static open(LAbsent;)V", "return")
                             .method("private static closed(LAbsent;)V", "return")
                             .method("public plain()V", "return");
        Loader loader = Gen.load(target,
                Gen.of("public User")
                        .method("public static go()V", "ldc #0, pop, return",
                                new Handle(kind, owner, name, descriptor, false)));
        Call call = () -> loader.call("User.go");
        show(kind + " " + owner + "." + name + " " + descriptor, outcome(call), "|", outcome(call));
    }

    public static void main(String[] args) {
        for (String name : new String[] {"missing", "open", "closed"})
            for (int kind : new int[] {H_INVOKESTATIC, H_INVOKEVIRTUAL}) load(kind, "Target", name, "(LAbsent;)V");
        for (String name : new String[] {"missing", "shared", "own"})
            for (int kind : new int[] {H_GETSTATIC, H_PUTFIELD}) load(kind, "Target", name, "LAbsent;");
        load(H_NEWINVOKESPECIAL, "Target", "<init>", "(LAbsent;)V");
        load(H_NEWINVOKESPECIAL, "Target", "<init>", "()V");
        load(H_INVOKESTATIC, "Absent", "missing", "()V");
        load(H_INVOKESTATIC, "Target", "plain", "()V");
        load(H_INVOKEVIRTUAL, "Target", "plain", "()V");
        load(H_INVOKEVIRTUAL, "[I", "clone", "()Ljava/lang/Object;");
        load(H_INVOKEVIRTUAL, "java/lang/Object", "clone", "()Ljava/lang/Object;");
        load(H_INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invoke", "(I)J");
        load(H_INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invokeExact", "(LAbsent;)J");
        load(H_INVOKEVIRTUAL, "java/lang/invoke/VarHandle", "get", "(I)J");
    }
}
