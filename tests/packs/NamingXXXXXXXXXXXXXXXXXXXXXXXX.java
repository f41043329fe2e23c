/** Naming replaces the letters X. */
public class NamingXXXXXXXXXXXXXXXXXXXXXXXX implements java.util.concurrent.Callable<Object> {
    static int workXXXXXXXXXXXXXXXXXXXXXXXX() {
        int sum = 0;
        for (int i = 0; i < 200_000; i++) sum = sum * 31 + i;
        return sum;
    }

    public Object call() {
        return workXXXXXXXXXXXXXXXXXXXXXXXX();
    }
}
