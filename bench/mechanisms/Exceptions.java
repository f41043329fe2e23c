package mechanisms;

import static mechanisms.Bench.*;

/** Throwing through few and many frames, with and without a stack trace. */
final class Exceptions {
    private static final IllegalStateException READY = new IllegalStateException();

    static int descend(int depth, boolean fresh) {
        if (depth == 0) throw fresh ? new IllegalStateException() : READY;
        return descend(depth - 1, fresh) + 1;
    }

    public static void main(String[] args) throws Throwable {
        for (int depth : new int[] {1, 100}) {
            time("ready-made, depth " + depth, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    try {
                        descend(depth, false);
                    } catch (IllegalStateException e) {
                        sum++;
                    }
                }
                expect(sum, count);
            });
            time("new, depth " + depth, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    try {
                        descend(depth, true);
                    } catch (IllegalStateException e) {
                        sum++;
                    }
                }
                expect(sum, count);
            });
            time("read the trace, depth " + depth, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    try {
                        descend(depth, true);
                    } catch (IllegalStateException e) {
                        if (e.getStackTrace().length > depth) sum++;
                    }
                }
                expect(sum, count);
            });
        }
        int[][] rows = {null, {}};
        time("null pointer", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                try {
                    sum -= rows[0].length;
                } catch (NullPointerException e) {
                    sum++;
                }
            }
            expect(sum, count);
        });
        time("index out of bounds", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                try {
                    sum -= rows[1][i];
                } catch (ArrayIndexOutOfBoundsException e) {
                    sum++;
                }
            }
            expect(sum, count);
        });
        time("division by zero", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                try {
                    sum -= i / args.length;
                } catch (ArithmeticException e) {
                    sum++;
                }
            }
            expect(sum, count);
        });
    }
}
