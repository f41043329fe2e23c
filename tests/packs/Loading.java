// Classes of one name run from the same functions side by side, are unloaded, and are followed by others.
import java.lang.ref.WeakReference;
import java.util.concurrent.Callable;

class Loading {
    static WeakReference<ClassLoader> visit(String factor) throws Exception {
        Callable<Object> one = Copies.of("Guest", "1111", factor), other = Copies.of("Guest", "1111", "9999");
        Rounds.repeat(factor, () -> one.call() + ", " + other.call());
        return new WeakReference<>(one.getClass().getClassLoader());
    }

    public static void main(String[] args) throws Exception {
        for (String factor : new String[] {"2345", "6789"}) {
            WeakReference<ClassLoader> loader = visit(factor);
            for (int i = 0; i < 20 && !loader.refersTo(null); i++) System.gc();
            System.out.println("unloaded: " + loader.refersTo(null));
        }
    }
}
