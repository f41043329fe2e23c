// A loop that runs many rounds at once does what its rounds would do one by one: when its arrays are the same, when a
// round needs the one before, and when it ends early.
import static lib.Check.*;

import java.util.Arrays;

class Main {
    interface Loop {
        long run(int[] a, int[] b, int shift, int count);
    }

    static long copy(int[] a, int[] b, int shift, int count) {
        for (int i = 0; i < count; i++) a[i + shift] = b[i + 20] + 1;
        return 0;
    }

    static long copyDown(int[] a, int[] b, int shift, int count) {
        for (int i = count; i > 0; i -= 2) a[i + shift] = b[i + 20] * 3;
        return 0;
    }

    static long storeTwice(int[] a, int[] b, int shift, int count) {
        for (int i = 0; i < count; i++) {
            a[i + shift] = i;
            b[i + 20] = -i;
        }
        return 0;
    }

    static long readBack(int[] a, int[] b, int shift, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            a[i + shift] = i * i;
            sum = sum * 3 + b[i + 20];
        }
        return sum;
    }

    static long runningSum(int[] a, int[] b, int shift, int count) {
        for (int i = 1; i < count; i++) a[i] = a[i - 1] * 31 + b[i + shift];
        return 0;
    }

    static long lagging(int[] a, int[] b, int shift, int count) {
        long sum = 0;
        for (int i = 1; i < count; i++) {
            a[i] = b[i + shift] ^ i;
            sum += a[i - 1];
        }
        return sum;
    }

    static long scatter(int[] a, int[] b, int shift, int count) {
        for (int i = 0; i < count; i++) a[(b[i] & 255) + shift * 3] = i;
        return 0;
    }

    static long histogram(int[] a, int[] b, int shift, int count) {
        for (int i = 0; i < count; i++) a[(b[i] & 7) * shift * 2] -= i;
        return 0;
    }

    static long column(int[] a, int[] b, int shift, int count) {
        int[][] rows = new int[count][];
        Arrays.fill(rows, b);
        rows[count - 9] = shift == 1 ? null : a;
        for (int i = 0; i < count; i++) a[i] = rows[i][shift] + i;
        return 0;
    }

    static long divide(int[] a, int[] b, int shift, int count) {
        int left = Integer.MAX_VALUE, i = 0;
        try {
            for (; i < count; i++) {
                a[i] = left;
                left = (left + b[i]) / (i - shift * 10) + 1_000_000;
            }
        } catch (ArithmeticException e) {
            return (long) left * i;
        }
        return left;
    }

    static long overflow(int[] a, int[] b, int shift, int count) {
        int at = 0, k = Integer.MAX_VALUE - count * 4 - shift;
        for (; k > 0; k += 5) a[at++] = k - b[shift];
        return (long) k * at;
    }

    static long search(int[] a, int[] b, int shift, int count) {
        int i = 0;
        for (; i < count; i++) {
            a[i] = b[i] >>> 1;
            if ((b[i + 1] & 127) == shift) break;
        }
        return i;
    }

    static int[] numbers(int seed) {
        int[] numbers = new int[340];
        for (int i = 0; i < numbers.length; i++) numbers[i] = (seed = seed * 1103515245 + 12345) >> 8;
        return numbers;
    }

    static final int[] FIRST = numbers(1), SECOND = numbers(2);

    /** The greater shifts run off the arrays' ends. */
    static long everyShift(Loop loop, boolean same) {
        long hash = 0;
        for (int shift = 0; shift < 48; shift++) {
            int[] a = FIRST.clone(), b = same ? a : SECOND.clone();
            try {
                hash += loop.run(a, b, shift, 300);
            } catch (RuntimeException e) {
                hash += e.getClass().getName().length();
            }
            hash = (hash * 31 + Arrays.hashCode(a)) * 31 + Arrays.hashCode(b);
        }
        return hash;
    }

    static void check(String label, Loop loop) {
        for (int i = 0; i < 200; i++) loop.run(FIRST.clone(), SECOND.clone(), 20, 300);
        show(label, everyShift(loop, false), everyShift(loop, true));
    }

    public static void main(String[] args) {
        check("copy", Main::copy);
        check("copy down", Main::copyDown);
        check("store twice", Main::storeTwice);
        check("read back", Main::readBack);
        check("running sum", Main::runningSum);
        check("lagging", Main::lagging);
        check("scatter", Main::scatter);
        check("histogram", Main::histogram);
        check("column", Main::column);
        check("divide", Main::divide);
        check("overflow", Main::overflow);
        check("search", Main::search);
    }
}
