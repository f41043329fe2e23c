// Which classes the type checker loads, which error a damaged stack map is, and what its messages name.
import static lib.Check.*;

import java.lang.invoke.MethodHandles;
import java.util.*;
import lib.Gen;
import lib.Loader;

class Main {
    static Gen t(int version, String method, String code) { return Gen.raw(version, "public T").method(method, code); }

    static String link(Loader loader) {
        return outcome(() -> {
            Class.forName("T", true, loader);
            return "accepted";
        });
    }

    static void loads(String label, String method, String code) {
        List<String> asked = new ArrayList<>();
        Loader loader = new Loader() {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                asked.add(name);
                return super.loadClass(name, resolve);
            }
        };
        Gen.into(loader, t(61, method, code), Gen.of("A"), Gen.of("B extends A"), Gen.of("abstract interface I"));
        show(label, link(loader), asked);
    }

    static void typed(String label, String method, String code) {
        show(label, link(Gen.load(t(61, method, code))), "|", link(Gen.load(t(50, method, code))));
    }

    public static void main(String[] args) throws Throwable {
        loads("same name", "static f(LA;)LA;", "aload 0, areturn");
        loads("to Object", "static f([LA;)[L~Object;", "aload 0, areturn");
        loads("to a superclass", "static f(LB;)LA;", "aload 0, areturn");
        loads("to an interface", "static f(LAbsent;)LI;", "aload 0, areturn");
        loads("array to an interface", "static f([I)LI;", "aload 0, areturn");
        loads("to an absent class", "static f(LA;)LAbsent;", "aload 0, areturn");
        loads("cast and creation", "static f()V", "new Absent, dup, invokespecial Absent.<init>()V, checkcast A, return");
        loads("catch type", "static f()V", "try a b h ~Error, a: nop, b: return, h: frame / ~Error, return");

        typed("no frames", "static f(I)V", "iload 0, ifeq a, a: return");
        typed("too many locals in a frame", "static f()V", "maxs 1 1, goto a, a: frame top top /, return");
        typed("top on the stack", "static f()V", "iconst_0, goto a, a: frame / top, pop, return");
        typed("uninitialised in a loop", "<init>()V", "a: frame uninitialized_this /, nop, goto a");
        typed("new object in a loop", "static f()V", "n: new T, a: frame / @n, nop, goto a");
        typed("this only on the stack", "<init>()V",
                "aload 0, goto a, a: frame top / uninitialized_this, invokespecial ~Object.<init>()V, return");
        typed("handler around super()", "<init>()V", "try a b h any, a: aload 0, invokespecial ~Object.<init>()V, "
                + "b: return, h: frame uninitialized_this / ~Throwable, athrow");
        typed("handler that forgets this", "<init>()V", "try a b h any, a: aload 0, invokespecial ~Object.<init>()V, "
                + "b: return, h: frame top / ~Throwable, return");
        typed("last local", "static f()J", "maxs 2 65535, lconst_0, lstore 65533, lload 65533, lreturn");
        typed("256 dimensions", "static f()V", "iconst_0, anewarray " + "[".repeat(255) + "I, return");

        // Only its this_class entry means a hidden class: a descriptor does not.
        for (int version : new int[] {61, 49}) {
            for (String code : List.of("aload 0, areturn", "aload 1, areturn")) {
                byte[] hidden = Gen.raw(version, "H extends ~Number").method("f(LH;)L~Number;", code).bytes();
                attempt("hidden class " + version, () -> MethodHandles.lookup().defineHiddenClass(hidden, true) != null);
            }
        }

        try {
            Class.forName("T", true, Gen.load(t(61, "static f(F)I", "nop, fload 0, ireturn")));
        } catch (VerifyError e) {
            e.getMessage().lines().limit(6).forEach(System.out::println);
        }
    }
}
