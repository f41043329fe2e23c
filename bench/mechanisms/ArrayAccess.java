package mechanisms;

import static mechanisms.Bench.*;

import java.util.Arrays;

/** Loops over short and long arrays, and the library's bulk operations on them. */
final class ArrayAccess {
    public static void main(String[] args) throws Throwable {
        for (int length : new int[] {16, 262_144}) {
            int[] ints = new int[length], intCopy = new int[length];
            byte[] bytes = new byte[length], byteCopy = new byte[length];
            double[] doubles = new double[length];
            String[] strings = new String[length], stringCopy = new String[length];
            Object[] objects = new Object[length];
            Arrays.setAll(ints, i -> i);
            Arrays.fill(objects, "text");
            Arrays.fill(strings, "text");
            int last = length - 1;
            time("read int[" + length + "]", count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    for (int value : ints) sum += value;
                }
                expect(sum, count * sumBelow(length));
            });
            time("write byte[" + length + "]", count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    for (int k = 0; k < bytes.length; k++) bytes[k] = (byte) k;
                    sum += bytes[last] & 15;
                }
                expect(sum, count * 15L);
            });
            time("update double[" + length + "]", count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    for (int k = 0; k < doubles.length; k++) doubles[k] = doubles[k] * 0.0 + k;
                    sum += (long) doubles[last];
                }
                expect(sum, (long) count * last);
            });
            time("write String[" + length + "]", count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    for (int k = 0; k < strings.length; k++) stringCopy[k] = strings[k];
                    sum += stringCopy[last].length();
                }
                expect(sum, count * 4L);
            });
            time("arraycopy byte[" + length + "]", count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    bytes[last] = (byte) (i & 1);
                    System.arraycopy(bytes, 0, byteCopy, 0, length);
                    sum += byteCopy[last];
                }
                expect(sum, count / 2);
            });
            time("arraycopy String[" + length + "]", count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    stringCopy[last] = null;
                    System.arraycopy(strings, 0, stringCopy, 0, length);
                    sum += stringCopy[last].length();
                }
                expect(sum, count * 4L);
            });
            time("arraycopy, checked Object[" + length + "]", count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    stringCopy[last] = null;
                    System.arraycopy(objects, 0, stringCopy, 0, length);
                    sum += stringCopy[last].length();
                }
                expect(sum, count * 4L);
            });
            time("fill int[" + length + "]", count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    Arrays.fill(intCopy, i);
                    sum += intCopy[last];
                }
                expect(sum, sumBelow(count));
            });
            int[] same = ints.clone();
            time("equals int[" + length + "]", count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += Arrays.equals(ints, same) ? 1 : 0;
                expect(sum, count);
            });
        }
    }
}
