// Packed calls use the C stack too. Either stack's end gives StackOverflowError, and every frame is unwound.
class Overflowing {
    static int entered, left;

    static long narrow(int depth) {
        return depth == 0 ? 0 : narrow(depth - 1) * 3 + 1;
    }

    static double wide(int depth, long a, double b, long c, double d, long e, double f, long g) {
        entered++;
        try {
            return depth == 0 ? a + b : wide(depth - 1, c, d, e, f, g, b, a + 1) + a + b + c + d + e + f + g;
        } finally {
            left++;
        }
    }

    static boolean overflows(Runnable recursion) {
        try {
            recursion.run();
            return false;
        } catch (StackOverflowError e) {
            return entered == left;
        }
    }

    static String round() {
        double sum = 0;
        for (int i = 0; i < 200; i++) sum += narrow(300) + wide(300, i, 2, 3, 4, 5, 6, 7);
        return sum + " " + overflows(() -> narrow(-1)) + " " + overflows(() -> wide(-1, 1, 2, 3, 4, 5, 6, 7));
    }

    public static void main(String[] args) throws Exception {
        Rounds.repeat("main", Overflowing::round);
        var task = new java.util.concurrent.FutureTask<Object>(Overflowing::round);
        new Thread(null, task, "small", 200_000).start();
        System.out.println(task.get());
    }
}
