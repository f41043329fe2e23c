// Readability, exports and opens are enforced on bytecode, reflection and lookups, and can be widened at run time.
import static java.lang.invoke.MethodType.methodType;
import static lib.Check.*;

import java.lang.invoke.*;
import java.lang.module.*;
import java.util.*;
import java.util.function.*;
import lib.Gen;
import lib.Loader;

class Main {
    static int serial;
    static Gen type(String name) {
        return Gen.of("public " + name)
                .field("private static secret:I")
                .method("public static get()I", "bipush 42, ireturn");
    }
    static Gen caller(String name, String target) {
        return Gen.of("public " + name).method("public static f()I", "invokestatic " + target + ".get()I, ireturn");
    }
    /** Runs a fresh call site in the loader, since a failed one stays failed. */
    static String from(Loader l, String pkg, String target) {
        String name = pkg + "/C" + serial++;
        return outcome(() -> (int) MethodHandles.publicLookup()
                                          .findStatic(Class.forName(name.replace('/', '.'), false,
                                                              Gen.into(l, caller(name, target))),
                                                  "f", methodType(int.class))
                                          .invokeExact());
    }

    public static void main(String[] args) throws Throwable {
        Map<String, ModuleDescriptor> all = Map.of("core",
                ModuleDescriptor.newModule("core")
                        .exports("core.api")
                        .exports("core.spi", Set.of("friend"))
                        .packages(Set.of("core.impl"))
                        .build(),
                "friend", ModuleDescriptor.newModule("friend").requires("core").exports("friend").build(), "user",
                ModuleDescriptor.newModule("user").requires("core").exports("user").build(), "stranger",
                ModuleDescriptor.newModule("stranger").exports("stranger").build());
        Map<String, ModuleReference> references = new HashMap<>();
        all.forEach((name, d) -> references.put(name, new ModuleReference(d, null) {
            public ModuleReader open() { throw new UnsupportedOperationException(); }
        }));
        ModuleFinder finder = new ModuleFinder() {
            public Optional<ModuleReference> find(String name) { return Optional.ofNullable(references.get(name)); }
            public Set<ModuleReference> findAll() { return Set.copyOf(references.values()); }
        };
        Loader l = Gen.load(type("core/api/A"), type("core/spi/S"), type("core/impl/H"),
                Gen.of("public user/Sub extends core/impl/H"), type("loose/U"));
        ModuleLayer.Controller control = ModuleLayer.defineModules(
                ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), all.keySet()),
                List.of(ModuleLayer.boot()), name -> l);
        Function<String, Module> module = name -> control.layer().findModule(name).get();
        for (String pkg : List.of("friend", "user", "stranger", "loose"))
            show("from " + pkg, from(l, pkg, "core/api/A"), "|", from(l, pkg, "core/spi/S"), "|",
                    from(l, pkg, "core/impl/H"), "|", from(l, pkg, "loose/U"));
        attempt("superclass not exported", () -> l.loadClass("user.Sub"));
        Class<?> api = l.loadClass("core.api.A"), impl = l.loadClass("core.impl.H");
        show("membership", api.getModule(), api.arrayType().getModule(), l.loadClass("loose.U").getModule().isNamed(),
                int.class.getModule(), java.sql.Date.class.getModule());
        Action reflect = () -> show("reflection", outcome(() -> api.getMethod("get").invoke(null)),
                        outcome(() -> impl.getMethod("get").invoke(null)),
                        api.getDeclaredField("secret").trySetAccessible(),
                        outcome(() -> MethodHandles.privateLookupIn(impl, MethodHandles.lookup()).lookupClass()));
        reflect.run();
        control.addReads(module.apply("stranger"), module.apply("core"))
                .addExports(module.apply("core"), "core.impl", module.apply("user"))
                .addReads(module.apply("user"), l.getUnnamedModule())
                .addOpens(module.apply("core"), "core.impl", Main.class.getModule());
        show("widened", from(l, "stranger", "core/api/A"), from(l, "user", "core/impl/H"), from(l, "user", "loose/U"),
                from(l, "friend", "core/impl/H"));
        reflect.run();
        attempt("JDK internals",
                () -> Gen.load(Gen.of("T").method(
                                            "static f()Z", "invokestatic jdk/internal/misc/VM.isBooted()Z, ireturn"))
                                   .call("T.f"));
    }
}
