// Arguments beyond those in registers, floating point at its edges, and switches of both kinds.
class Computing {
    static final double[] EDGES = {0.0, -0.0, 0.1, -2.5, 1e300, -1e19, 3e9, Double.MIN_VALUE, Double.NaN, 1 / 0.0};

    static double many(int depth, byte a, double b, long c, float d, String e, double f, int g, float h, long[] i) {
        if (depth == 0) return a + b + c + d + e.length() + f + g + h + i[0];
        return many(depth - 1, (byte) g, f, i[0] + c, h, e, b + 1, a + 77, d * 1.5f, i) / 3 + f - h + g;
    }

    static long floating(int rounds) {
        long hash = 0;
        for (int i = 0; i < rounds; i++) {
            double x = EDGES[i % EDGES.length], y = EDGES[i / EDGES.length % EDGES.length];
            hash = hash * 31 + Double.doubleToLongBits(x * y + 0.3) + Float.floatToIntBits((float) x / (float) y);
            hash = hash * 31 + (int) x + (long) y + (x < y ? 1 : x >= y ? 2 : 3);
            hash = hash * 31 + Double.doubleToLongBits(Math.min(x, y)) + Double.doubleToLongBits(Math.sqrt(x) - i % 7.5);
        }
        return hash;
    }

    static int switching(int rounds) {
        int hash = 0;
        for (int i = 0; i < rounds; i++) {
            switch (i % 9 - 3) {
                case -2: hash += 5;
                case -1: hash *= 3; break;
                case 0: case 2: hash ^= i; break;
                case 3: continue;
                default: hash--;
            }
            switch (i << 29) {
                case Integer.MIN_VALUE: hash += 11; break;
                case -1 << 29: hash >>>= 1; break;
                case 3 << 29: hash = -hash; break;
                case Integer.MAX_VALUE: hash = 0;
            }
        }
        return hash;
    }

    static String round() {
        double sum = 0;
        for (int i = 0; i < 100; i++) sum += many(100, (byte) i, 0.5, 1L << 40, 1e-9f, "text", -i, i, 3e-9f, new long[] {i});
        return sum + " " + floating(5_000) + " " + switching(30_000);
    }

    public static void main(String[] args) throws Exception {
        Rounds.repeat("results", Computing::round);
    }
}
