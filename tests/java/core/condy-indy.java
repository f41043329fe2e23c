// Dynamic constants and call sites with user bootstraps: laziness, caching, static arguments, failures (JVMS 5.4.3.6).
import static java.lang.invoke.MethodType.methodType;
import static lib.Check.*;

import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.*;
import org.objectweb.asm.*;
import lib.Gen;
import lib.Loader;

class Main {
    static List<String> log = new ArrayList<>();
    static MutableCallSite mutable;
    public static class Boot {
        public static Object constant(MethodHandles.Lookup l, String name, Class<?> type, Object... a) {
            log.add(name + ":" + type.getSimpleName() + Arrays.toString(a));
            switch (name) {
                case "exception":
                    throw new IllegalStateException();
                case "error":
                    throw new NoSuchFieldError();
                case "nothing":
                    return null;
                case "fresh":
                    return new Object();
                default:
                    return a[0];
            }
        }
        public static CallSite site(MethodHandles.Lookup l, String name, MethodType type, Object... a) {
            log.add(l.lookupClass().getName() + "." + name + type);
            MethodHandle target = MethodHandles.constant(int.class, log.size());
            switch (name) {
                case "exception":
                    throw new IllegalStateException();
                case "nothing":
                    return null;
                case "mistyped":
                    return new ConstantCallSite(MethodHandles.zero(long.class));
                case "mutable":
                    return mutable = new MutableCallSite(target);
                default:
                    return new ConstantCallSite(target);
            }
        }
    }
    static Handle boot(String name, Class<?> result, Class<?> third) {
        return new Handle(Opcodes.H_INVOKESTATIC, "Main$Boot", name,
                methodType(result, MethodHandles.Lookup.class, String.class, third, Object[].class)
                        .toMethodDescriptorString(),
                false);
    }
    static ConstantDynamic condy(String name, String type, Object... a) {
        return new ConstantDynamic(
                name, type.replace("~", "java/lang/"), boot("constant", Object.class, Class.class), a);
    }
    static Loader make(String result, String code, Object... extra) {
        log.clear();
        return Gen.load(Gen.of("public T")
                                .method("static twice(I)I", "iload 0, iconst_2, imul, ireturn")
                                .method("static f()" + result, code, extra));
    }
    static void run(String label, String result, String code, Object... extra) {
        Loader l = make(result, code, extra);
        hot(label, () -> l.call("T.f"));
        show("  bootstraps", log);
    }
    static void fail(String label, String result, String code, Object... extra) throws Throwable {
        Loader l = make(result, code, extra);
        attempt(label, () -> l.call("T.f"));
        try {
            l.call("T.f");
        } catch (LinkageError e) {
            show("  again", e.getClass(), "bootstraps", log.size());
        }
    }

    public static void main(String[] args) throws Throwable {
        Handle site = boot("site", CallSite.class, MethodType.class),
               twice = new Handle(Opcodes.H_INVOKESTATIC, "T", "twice", "(I)I", false);
        run("long", "J", "ldc #0, ldc #0, ladd, lreturn", condy("v", "J", 1L << 40));
        run("widened to double", "D", "ldc #0, dreturn", condy("v", "D", 3));
        run("null is cached", "L~Object;", "ldc #0, areturn", condy("nothing", "L~String;"));
        run("one identity", "Z", "ldc #0, ldc #0, invokevirtual ~Object.equals(L~Object;)Z, ireturn",
                condy("fresh", "L~Object;"));
        run("nested, with every argument kind", "L~Object;", "ldc #0, areturn",
                condy("outer", "L~String;", condy("inner", "L~String;", "s"), 1, 2L, 3f, 4d, twice,
                        org.objectweb.asm.Type.getType("[I"),
                        org.objectweb.asm.Type.getMethodType("(J)V")));
        run("not reached, not resolved", "I",
                "iconst_0, ifeq skip, ldc #0, pop, invokedynamic exception()I #1, pop, skip: iconst_1, ireturn",
                condy("exception", "I"), site);
        run("unused, still resolved", "V", "ldc #0, pop, return", condy("v", "I", 1));
        run("handle constant", "I", "ldc #0, bipush 21, invokevirtual ~invoke/MethodHandle.invokeExact(I)I, ireturn",
                twice);
        fail("constant throws", "I", "ldc #0, ireturn", condy("exception", "I"));
        fail("errors pass unwrapped", "I", "ldc #0, ireturn", condy("error", "I"));
        fail("constant of the wrong type", "L~Object;", "ldc #0, areturn", condy("v", "L~String;", 1));
        fail("handle to nothing", "L~Object;", "ldc #0, areturn",
                new Handle(Opcodes.H_INVOKESTATIC, "T", "absent", "()V", false));
        run("one pool entry, two call sites", "I",
                "invokedynamic n()I #0, bipush 10, imul, invokedynamic n()I #0, iadd, ireturn", site);
        for (String name : List.of("exception", "nothing", "mistyped"))
            fail("site " + name, "I", "invokedynamic " + name + "()I #0, ireturn", site);
        Loader l = make("I", "invokedynamic mutable()I #0, ireturn", site);
        hot("mutable", () -> l.call("T.f"));
        mutable.setTarget(MethodHandles.constant(int.class, 77));
        hot("retargeted", () -> l.call("T.f"));
        Loader raced = make("L~Object;", "ldc #0, areturn", condy("fresh", "L~Object;"));
        log = Collections.synchronizedList(log);
        Set<Object> seen = ConcurrentHashMap.newKeySet();
        CyclicBarrier start = new CyclicBarrier(8);
        parallel(8, i -> {
            start.await();
            seen.add(raced.call("T.f"));
        });
        show("racing threads agree", seen.size());
    }
}
