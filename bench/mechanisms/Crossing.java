package mechanisms;

import static mechanisms.Bench.*;

import java.util.Arrays;

/** JNI in both directions. The native halves are in crossing.c. */
final class Crossing {
    int number = 1;

    static native int identity(int value);
    static native long addMany(int a, long b, double c, Object d, int e, long f, float g, int h, int i, int j);
    static native long callBack(int count);
    native long readField(int count);
    static native long sumElements(int[] array);
    static native long sumCritical(int[] array);
    static native String copyString(String text);

    static int fromNative(int value) { return value; }

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("crossing");
        time("Java to C, 1 argument", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += identity(i);
            expect(sum, sumBelow(count));
        });
        time("Java to C, 10 arguments", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += addMany(i, 1, 2, args, 3, 4, 5, 6, 7, -28);
            expect(sum, sumBelow(count));
        });
        time("C to Java", count -> expect(callBack(count), sumBelow(count)));
        time("C reads a field", count -> expect(new Crossing().readField(count), count));
        for (int length : new int[] {16, 65_536}) {
            int[] array = new int[length];
            Arrays.setAll(array, i -> i);
            String text = "x".repeat(length);
            time("elements of int[" + length + "]", count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += sumElements(array);
                expect(sum, count * sumBelow(length));
            });
            time("critical int[" + length + "]", count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += sumCritical(array);
                expect(sum, count * sumBelow(length));
            });
            time("string of " + length + " there and back", count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += copyString(text).length();
                expect(sum, (long) count * length);
            });
        }
    }
}
