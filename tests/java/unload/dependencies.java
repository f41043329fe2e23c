// flags: -Xmx64m
// What only the VM's own records refer to stays as long as it is needed, and no longer.
import static lib.Check.*;

import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.util.concurrent.*;
import java.util.function.*;
import lib.Gen;
import lib.Loader;

class Main {
    static void collect() {
        for (int i = 0; i < 3; i++) System.gc();
    }

    /** Phantom, since weak references are cleared before a class is freed. */
    static Reference<Object> watch(Object object) { return new PhantomReference<>(object, null); }
    static boolean freed(Reference<Object> reference) throws Throwable { return afterGc(() -> reference.refersTo(null)); }

    static Gen counter(String name) {
        return Gen.of("public " + name).field("static n:I").method("public static next()I",
                "getstatic " + name + ".n:I, ldc 1, iadd, dup, putstatic " + name + ".n:I, ireturn");
    }

    static class Delegating extends Loader {
        ClassLoader peer;
        @Override protected Class<?> findClass(String name) throws ClassNotFoundException { return peer.loadClass(name); }
    }

    static void initiated() throws Throwable {
        Delegating user = new Delegating();
        Gen.into(user, Gen.of("public User").method("static run()I", "invokestatic Counter.next()I, ireturn"));
        user.peer = Gen.load(counter("Counter"));
        Reference<Object> peer = watch(user.peer);
        user.call("User.run");
        user.peer = null;
        collect();
        show("a class resolved through a forgotten peer", user.call("User.run"), peer.refersTo(null));
        user = null;
        show("goes with its user", freed(peer));
    }

    static void arrayClass() throws Throwable {
        Class<?> element = Gen.load(Gen.of("public E")).loadClass("E");
        Reference<Object> array = watch(element.arrayType().arrayType());
        collect();
        show("an array class stays with its element", array.refersTo(Array.newInstance(element, 0, 0).getClass()));
        element = null;
        show("and goes with it", freed(array));
    }

    static void nestHost() throws Throwable {
        MethodHandles.Lookup host = MethodHandles.lookup().defineHiddenClass(Gen.of("Host").bytes(), true);
        Class<?> member = host.defineHiddenClass(Gen.of("Member").bytes(), true,
                MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
        Reference<Object> watched = watch(host.lookupClass());
        host = null;
        collect();
        show("a hidden nest host stays with its member", watched.refersTo(member.getNestHost()));
        member = null;
        show("and goes with it", freed(watched));
    }

    public static class Gate {
        static final Semaphore entered = new Semaphore(0), open = new Semaphore(0);
        public static void pass() {
            entered.release();
            open.acquireUninterruptibly();
        }
    }

    static volatile Object handed;

    static IntSupplier takeHanded() {
        IntSupplier taken = (IntSupplier) handed;
        handed = null;
        return taken;
    }

    static void frame() throws Throwable {
        handed = Gen.load(counter("Counter"), Gen.of("public Waiter implements java/util/function/IntSupplier").ctor()
                .method("public getAsInt()I", "invokestatic Main$Gate.pass()V, invokestatic Counter.next()I, ireturn"))
                .create("Waiter");
        Reference<Object> loader = new WeakReference<>(handed.getClass().getClassLoader());
        Thread thread = spawn(() -> show("and goes on to load more", takeHanded().getAsInt()));
        Gate.entered.acquire();
        collect();
        show("a frame keeps its loader", !loader.refersTo(null));
        Gate.open.release();
        thread.join();
        show("until it returns", freed(loader));
    }

    static class Rescuer {
        final Object rescued;
        Rescuer(Object rescued) { this.rescued = rescued; }
        @Override @SuppressWarnings("deprecation") protected void finalize() { handed = rescued; }
    }

    static int ask(Object supplier) { return ((IntSupplier) supplier).getAsInt(); }

    static void finalizer() throws Throwable {
        Object supplier = Gen.load(counter("Counter"), Gen.of("public S implements java/util/function/IntSupplier").ctor()
                .method("public getAsInt()I", "invokestatic Counter.next()I, ireturn")).create("S");
        for (int i = 0; i < 20_000; i++) ask(supplier);
        new Rescuer(supplier);
        supplier = null;
        afterGc(() -> handed != null);
        collect();
        show("a finalizer rescues a class with its state", ask(takeHanded()));
    }

    /** Two loaders must agree on T before either has loaded it. The one that then loads it dies. */
    static void constraint() throws Throwable {
        Loader parent = Gen.load(Gen.of("public T"), Gen.of("public Api").method("public static take(LT;)V", "return"));
        Reference<Object> gone = null;
        for (int i = 0; i < 3; i++) {
            Loader child = Gen.into(new Loader(parent), Gen.of("public T"),
                    Gen.of("public User").method("static run()V", "aconst_null, invokestatic Api.take(LT;)V, return"));
            child.call("User.run");
            if (i > 0) child.loadClass("T");
            gone = watch(child);
            child = null;
            show("a constrained loader goes", freed(gone));
            collect();
        }
        attempt("and its constraint with it", () -> parent.loadClass("T").getName());
    }

    /** A proxy class lies in a named module of its loader, which other modules export to. */
    static void modules() throws Throwable {
        for (int i = 0; i < 3; i++) {
            Loader loader = new Loader();
            Object proxy = Proxy.newProxyInstance(loader, new Class<?>[] {IntSupplier.class}, (self, method, none) -> 7);
            collect();
            show("a proxy in a named module", ask(proxy), proxy.getClass().getModule().isNamed());
            Reference<Object> gone = watch(loader);
            proxy = loader = null;
            show("goes", freed(gone));
        }
    }

    public static void main(String[] args) throws Throwable {
        initiated();
        arrayClass();
        nestHost();
        frame();
        finalizer();
        constraint();
        modules();
    }
}
