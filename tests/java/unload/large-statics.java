// flags: -Xmx32m
// A class with 40 KB of static fields stays while only an instance holds it, and goes with its loader.
import static lib.Check.*;

import java.lang.ref.*;
import lib.*;

class Main {
    static Object instance;

    static Reference<Loader> define(byte[] file) throws Exception {
        Loader loader = new Loader().add("Wide", file);
        instance = loader.create("Wide");
        instance.getClass().getField("last").set(null, new int[] {42});
        return new PhantomReference<>(loader, null);
    }

    public static void main(String[] args) throws Throwable {
        Gen wide = Gen.of("public Wide").ctor().field("public static last:L~Object;");
        for (int i = 0; i < 5000; i++) wide.field("static f" + i + ":J");
        Reference<Loader> loader = define(wide.bytes());
        churn(20);
        System.gc();
        show("with an instance", loader.refersTo(null), instance.getClass().getField("last").get(null));
        instance = null;
        show("freed without", afterGc(() -> loader.refersTo(null)));
    }
}
