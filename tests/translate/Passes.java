import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Each method names, in the comment before it, what its optimised code must and must not hold. */
class Passes {
    static final int[] TABLE = {1, 2, 3, 4};
    static final int SCALE = Integer.parseInt("7");
    static final VarHandle STATE;
    static {
        try {
            STATE = MethodHandles.lookup().findVarHandle(Passes.class, "state", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
    volatile int state;
    int size = 3;

    static class Shape {
        int sides() { return 4; }
    }
    record Point(int x, int y) {}

    // inline: has "return_value_constant 4", lacks "call"
    static int inlinesWithoutAGuard(Shape shape) { return shape.sides(); }

    // fold: has "imul_constant s\d+ 28", lacks "get_static|array_length"
    static int foldsConstants(int x) { return x * (SCALE * TABLE.length); }

    // fold: has "get_field_i32", lacks "get_field_i32[\s\S]*get_field_i32"
    int loadsOnce() { return size * size; }

    // prune: has "exit", lacks "imul"
    static int leavesOutWhatNeverRan(int x) { return x < 0 ? x * x : x; }

    // escape: has "iadd", lacks "= new "
    static int allocatesNothing(int x) {
        Point point = new Point(x, x + 1);
        return point.x() + point.y();
    }

    // escape: has "aaload", lacks "= new "
    static int iteratesWithoutAnIterator(List<Integer> values) {
        int sum = 0;
        for (int value : values) sum += value;
        return sum;
    }

    // hoist: has "guard_non_null", lacks "iaload[\s\S]*array_length"
    static int readsTheLengthOnce(int[] values) {
        int sum = 0;
        for (int i = 0; i < values.length; i++) sum += values[i];
        return sum;
    }

    // escape: has "iadd", lacks "call|get_field|= new "
    static int seesThroughALambda(int x) {
        IntUnaryOperator add = y -> x + y;
        return add.applyAsInt(x);
    }

    // intrinsics: has "ibit_count", lacks "call"
    static int countsBitsInOneInstruction(int x) { return Integer.bitCount(x); }

    // fold: has "unsafe_compare_and_set_i32", lacks "call"
    boolean swapsInOneInstruction(int x) { return STATE.compareAndSet(this, x, x + 1); }

    // ranges: has "iand_constant s\d+ 7", lacks "if_|irem"
    static int knowsACharIsNotNegative(char[] text) { return text[0] < 0 ? -1 : text[0] % 8; }

    // refine: has "iaload", lacks "if_ilt_constant"
    static int knowsACounterIsNotNegative(int[] values) {
        int sum = 0;
        for (int i = 0; i < values.length; i++) sum += i < 0 ? 1 : values[i];
        return sum;
    }

    // delay: has "if_[\s\S]*= new ", lacks "= new [\s\S]*if_"
    static Point allocatesOnlyWhatItReturns(int x) {
        Point point = new Point(x, x + 1);
        return x % 2 == 0 ? point : null;
    }

    // escape: has "idiv", lacks "= new "
    static int allocatesNothingInsideATry(int x) {
        try {
            Point point = new Point(x, x + 1);
            return 100 / (x + 1) + point.x();
        } catch (ArithmeticException e) {
            return 0;
        }
    }

    // sink: has "if_not_instance_exact[\s\S]*check_cast", lacks "check_cast[\s\S]*if_not_instance_exact"
    static int castsOnlyIfTheGuardFails(Object list) { return ((List<?>) list).size(); }

    // hoist: has "guard_index[\s\S]*aaload[\s\S]*if_ige", lacks "if_ige[\s\S]*aaload"
    static int readsTheRowOnce(int[][] rows, int row, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += rows[row][i];
        return sum;
    }

    // vector: has "vector_loop", lacks "call"
    static void addsManyAtOnce(int[] to, int[] from) {
        for (int i = 0; i < to.length; i++) to[i] += 3 * from[i];
    }

    // vector: has "vector_loop_strided", lacks "call"
    static void countsIntoBins(double[] values, int[] bins, int stride) {
        for (int i = 0; i < values.length; i += stride) bins[(int) values[i] & 3]++;
    }

    // products: has "dsquare[\s\S]*dadd_product", lacks "dmul"
    static double addsProducts(double x, double y, double z) { return x * x + y * z; }

    public static void main(String[] args) {
        Passes self = new Passes();
        List<Integer> list = new ArrayList<>(List.of(1, 2, 3));
        for (int i = 0; i < 100; i++) {
            inlinesWithoutAGuard(new Shape());
            foldsConstants(i);
            self.loadsOnce();
            leavesOutWhatNeverRan(i);
            allocatesNothing(i);
            iteratesWithoutAnIterator(list);
            readsTheLengthOnce(TABLE);
            seesThroughALambda(i);
            countsBitsInOneInstruction(i);
            self.swapsInOneInstruction(i);
            knowsACharIsNotNegative(new char[1]);
            knowsACounterIsNotNegative(TABLE);
            allocatesOnlyWhatItReturns(i / 2 + i);
            allocatesNothingInsideATry(i);
            castsOnlyIfTheGuardFails(list);
            readsTheRowOnce(new int[][] {TABLE}, 0, 4);
            addsProducts(i, 2, 3);
            addsManyAtOnce(new int[4], TABLE);
            countsIntoBins(new double[4], new int[4], 1);
        }
    }
}
