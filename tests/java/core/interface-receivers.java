// A call through a subinterface refuses a receiver that has only the superinterface, however many classes it has
// seen, and even if the method is Object's.
import static lib.Check.*;

import java.util.function.*;
import lib.Gen;

class Main {
    public interface Base {
        int number();

        default int twice() { return 2 * number(); }
    }

    public interface Derived extends Base {}

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Throwable {
        Base[] good = {(Derived) () -> 1, (Derived) () -> 2, (Derived) () -> 3, (Derived) () -> 4, (Derived) () -> 5, (Derived) () -> 6};
        Base bad = () -> 7;
        show("through the superinterface", bad.number(), bad.twice());
        for (String method : new String[] {"number", "twice", "hashCode", "getClass"})
            for (int classes : new int[] {1, 2, good.length}) {
                ToIntFunction<Object> caller = Gen.load(Gen.of("public Caller implements java/util/function/ToIntFunction").ctor()
                        .method("public applyAsInt(L~Object;)I", "aload 1, invokeinterface Main$Derived." + method + switch (method) {
                            case "hashCode" -> "()I, pop, iconst_1";
                            case "getClass" -> "()L~Class;, pop, iconst_1";
                            default -> "()I";
                        } + ", ireturn")).create("Caller");
                long sum = 0;
                for (int i = 0; i < 30_000; i++) sum += caller.applyAsInt(good[i % classes]);
                hot(method + " " + classes + " " + sum, () -> caller.applyAsInt(bad));
            }
    }
}
