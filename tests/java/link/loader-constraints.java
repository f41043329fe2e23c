// Two loaders may not exchange different classes under one name (JVMS 5.3.4), whichever loads its copy first.
import static lib.Check.*;

import lib.Gen;
import lib.Loader;

class Main {
    static Gen data() { return Gen.of("public Data").ctor(); }
    static Loader provider() {
        return Gen.load(data(),
                Gen.of("public Api")
                        .ctor()
                        .field("public static slot:LData;")
                        .method("public static take(LData;)V", "return")
                        .method("public static many([[LData;)V", "return")
                        .method("public static loose(L~Object;)V", "return")
                        .method("public hook(LData;)V", "return"),
                Gen.of("public abstract interface Face").method("public abstract hook(LData;)V", null));
    }
    static void scenario(String label, Gen user) throws Exception {
        Loader shared = Gen.into(new Loader(provider()), user);
        Class.forName("Data", false, shared.getParent());
        Class.forName("Data", false, shared);
        String agreed = outcome(() -> shared.call("User.f"));
        Loader early = Gen.into(new Loader(provider()), user, data());
        Class.forName("Data", false, early.getParent());
        Class.forName("Data", false, early);
        show(label, "one class", agreed, "| two classes", outcome(() -> early.call("User.f")),
                outcome(() -> early.call("User.f")));
    }
    static Gen user(String header, String code) {
        return Gen.of("public User " + header).ctor().method("static f()I", code + ", iconst_1, ireturn");
    }

    public static void main(String[] args) throws Throwable {
        String take = "aconst_null, invokestatic Api.take(LData;)V",
               make = "new User, dup, invokespecial User.<init>()V";
        scenario("method", user("", take));
        scenario("array parameter", user("", "aconst_null, invokestatic Api.many([[LData;)V"));
        scenario("field", user("", "getstatic Api.slot:LData;"));
        scenario("override", user("extends Api", make).method("public hook(LData;)V", "return"));
        scenario("implementation", user("implements Face", make).method("public hook(LData;)V", "return"));
        scenario("name not in the descriptor",
                user("", "new Data, dup, invokespecial Data.<init>()V, invokestatic Api.loose(L~Object;)V"));
        for (boolean parentFirst : new boolean[] {true, false}) {
            Loader parent = provider(), child = Gen.into(new Loader(parent), user("", take), data());
            show("linked before either copy exists", child.call("User.f"), parent.hasLoaded("Data"),
                    child.hasLoaded("Data"));
            attempt("  first copy", () -> Class.forName("Data", false, parentFirst ? parent : child));
            attempt("  second copy", () -> Class.forName("Data", false, parentFirst ? child : parent));
        }
        Loader top = provider(), left = Gen.into(new Loader(top), user("", take), data()),
               right = Gen.into(new Loader(top), user("", take), data());
        left.call("User.f");
        right.call("User.f");
        show("constraints are transitive", outcome(() -> Class.forName("Data", false, left)),
                outcome(() -> Class.forName("Data", false, right)));
    }
}
