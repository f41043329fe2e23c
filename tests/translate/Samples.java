/** Short methods whose first-level code is pinned in Samples.out. */
class Samples {
    static long total;
    int field;

    static int arithmetic(int a, int b) {
        int c = a * b + 3;
        return 2 * c - (c >> 1);
    }

    static int loop(int[] values) {
        int sum = 0;
        for (int i = 0; i < values.length; i++) sum += values[i];
        return sum;
    }

    static int stepOnTheStack(int[] values, int i) { return values[i++] + i; }

    static boolean comparesWithNaN(double a, double b) { return !(a < b); }

    static int switches(int key) {
        switch (key) {
            case 1: return 10;
            case 1000: return 20;
            default: return 0;
        }
    }

    int shuffles(long amount) {
        total += amount;
        return field++;
    }

    synchronized int locksAndCatches(Object value) {
        try {
            return value.hashCode();
        } catch (NullPointerException e) {
            return -1;
        }
    }

    public static void main(String[] args) {}
}
