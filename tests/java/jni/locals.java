// flags: -Xmx64m
// A native method may hold any number of local references, which stay right as objects move.
import static lib.Check.*;

class Main {
    static native long sumLeaked(Integer[] numbers, int count);
    static native int reuse(Object object, int depth);
    static native boolean ensure(int capacity);

    static void collect() {
        System.gc();
        sink = Thread.getAllStackTraces().keySet().toArray();
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("locals");
        Integer[] numbers = new Integer[1000];
        for (int count : new int[] {10, 3000, 4_500_000, 3000}) {
            for (int i = 0; i < numbers.length; i++) numbers[i] = 1000 + i;
            show("sum of " + count, sumLeaked(numbers, count));
        }
        show("wrong after deleting and popping", reuse("object", 4000));
        show("capacity", ensure(60_000), ensure(-1));
    }
}
