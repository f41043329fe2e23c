// While one thread copies arrays of all zeros and all ones, another never sees an element that is part of each.
import static lib.Check.*;

import java.nio.*;
import java.util.*;
import java.util.stream.*;

class Main {
    static volatile boolean finished;

    /** `change` runs again and again with a rising count, while `isWhole` looks on. */
    static void watch(String label, Task change, Condition isWhole) throws Throwable {
        finished = false;
        Thread writer = spawn(() -> {
            for (int round = 0; !finished; round++) change.run(round);
        });
        boolean whole = true;
        for (long end = System.nanoTime() + 150_000_000; whole && System.nanoTime() < end;)
            for (int i = 0; i < 100; i++) whole &= isWhole.holds();
        finished = true;
        writer.join();
        show(label, whole);
    }

    static boolean isWhole(char[] chars) {
        for (char c : chars)
            if (c != 0 && c != 0xffff) return false;
        return true;
    }

    static boolean isWhole(long[] longs) {
        for (long l : longs)
            if (l != 0 && l != -1) return false;
        return true;
    }

    public static void main(String[] args) throws Throwable {
        char[] one = new char[1];
        char[][] values = {{0}, {0xffff}};
        watch("one char", round -> System.arraycopy(values[round & 1], 0, one, 0, 1), () -> isWhole(one));
        watch("a clone", round -> one[0] = (char) -(round & 1), () -> isWhole(one.clone()));
        watch("a copy", round -> one[0] = (char) -(round & 1), () -> isWhole(Arrays.copyOf(one, 2)));
        String[] texts = {"\uffff\0", "\uffff\uffff"};
        watch("from a string", round -> texts[round & 1].getChars(1, 2, one, 0), () -> isWhole(one));

        long[] many = new long[1000], zeros = new long[1000], ones = new long[1000];
        Arrays.fill(ones, -1);
        watch("longs", round -> System.arraycopy(round % 2 == 0 ? zeros : ones, round % 3, many, round % 5, 990),
                () -> isWhole(many));
        watch("filled", round -> Arrays.fill(many, round % 5, 999, -(round & 1)), () -> isWhole(many.clone()));

        LongBuffer swapped = ByteBuffer.allocateDirect(8000).order(ByteOrder.BIG_ENDIAN).asLongBuffer();
        long[] rising = LongStream.range(0, 1000).toArray(), seen = rising.clone();
        swapped.put(0, rising);
        watch("swapped", round -> swapped.get(0, seen), () -> Arrays.equals(seen, rising));
    }
}
