package mechanisms;

import static mechanisms.Bench.*;

import java.util.function.IntUnaryOperator;

/** Each kind of call, to small and large methods, with one class of receiver and with several. */
final class Calls {
    /** Does its work in its initialiser, as a Scala object does. */
    static final class Initializing {
        static int next(int value) { return value + 1; }
        static {
            try {
                time("static, while its class is being initialised", count -> {
                    long sum = 0;
                    for (int i = 0; i < count; i++) sum += Caller.call(i - 1);
                    expect(sum, sumBelow(count));
                });
            } catch (Throwable problem) {
                throw new AssertionError(problem);
            }
        }
    }
    static final class Caller {
        static int call(int value) { return Initializing.next(value); }
    }

    interface Scalable {
        int scale(int value);
        default int viaDefault(int value) { return scale(value); }
    }

    abstract static class Shape implements Scalable {
        int offset;

        public abstract int scale(int value);
        int inherited(int value) { return value + offset; }
    }

    static final class ShapeA extends Shape {
        public int scale(int value) { return value + offset; }
    }
    static final class ShapeB extends Shape {
        public int scale(int value) { return value + offset; }
    }
    static final class ShapeC extends Shape {
        public int scale(int value) { return value + offset; }
    }
    static final class ShapeD extends Shape {
        public int scale(int value) { return value + offset; }
    }
    static final class Derived extends Shape {
        public int scale(int value) { return super.inherited(value); }
    }

    static int small(int value) { return value; }

    static long many(int a, long b, double c, Object d, int e, long f, float g, Object h, int i, long j) {
        return d == h ? a + b + (long) c + e + f + (long) g + i + j : 0;
    }

    /** Too long to be inlined; returns its argument. */
    static int large(int value) {
        int x = value;
        x = (x ^ 3) + 21;
        x = (x ^ 5) + 35;
        x = (x ^ 9) + 63;
        x = (x ^ 17) + 119;
        x = (x ^ 33) + 231;
        x = (x ^ 65) + 455;
        x = (x ^ 129) + 903;
        x = (x ^ 257) + 1799;
        x = (x - 1799) ^ 257;
        x = (x - 903) ^ 129;
        x = (x - 455) ^ 65;
        x = (x - 231) ^ 33;
        x = (x - 119) ^ 17;
        x = (x - 63) ^ 9;
        x = (x - 35) ^ 5;
        x = (x - 21) ^ 3;
        return x;
    }

    static int depth(int remaining) { return remaining == 0 ? 0 : depth(remaining - 1) + 1; }

    public static void main(String[] args) throws Throwable {
        time("static small", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += small(i);
            expect(sum, sumBelow(count));
        });
        time("static large", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += large(i);
            expect(sum, sumBelow(count));
        });
        time("static, 10 arguments", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += many(i, 1, 2, args, 3, 4, 5, args, 6, -21);
            expect(sum, sumBelow(count));
        });
        Shape derived = new Derived();
        time("super", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += derived.scale(i);
            expect(sum, sumBelow(count));
        });
        Shape[] shapes = {new ShapeA(), new ShapeB(), new ShapeC(), new ShapeD()};
        Scalable[] scalables = shapes;
        for (int classes : new int[] {1, 2, 4}) {
            int mask = classes - 1;
            time("virtual, classes " + classes, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += shapes[i & mask].scale(i);
                expect(sum, sumBelow(count));
            });
            time("interface, classes " + classes, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += scalables[i & mask].scale(i);
                expect(sum, sumBelow(count));
            });
            time("default, classes " + classes, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += scalables[i & mask].viaDefault(i);
                expect(sum, sumBelow(count));
            });
        }
        IntUnaryOperator lambda = value -> value + args.length;
        time("lambda", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += lambda.applyAsInt(i);
            expect(sum, sumBelow(count));
        });
        time("capture a lambda", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                int captured = i;
                IntUnaryOperator add = value -> value + captured;
                sink = add;
                sum += add.applyAsInt(0);
            }
            expect(sum, sumBelow(count));
        });
        Initializing.next(0);
        for (int depth : new int[] {4, 2000}) {
            time("recursion, depth " + depth, count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) sum += depth(depth);
                expect(sum, (long) count * depth);
            });
        }
    }
}
