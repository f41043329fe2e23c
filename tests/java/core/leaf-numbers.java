// Math at its edges, and BigInteger at every short length.
import static lib.Sweep.*;

import java.math.BigInteger;
import java.util.*;

class Main {
    static final double[] EDGES = {0, Double.MIN_VALUE, 0.49999999999999994, 0.49999997f, 0.5, 0.5000000000000001, 1,
            1.5, 2, 2.5, 3, 8388609, 0x1p31 - 0.5, 0x1p31, 0x1p52 - 0.5, 0x1p52 + 1, 0x1p63, Double.MAX_VALUE,
            Double.POSITIVE_INFINITY, Double.NaN};

    /** Math may differ from StrictMath in the last place, but not where the answer is special. */
    static void near(String label, double actual, double strict) {
        boolean special = !Double.isFinite(strict) || strict == 0;
        if (special ? Double.compare(actual, strict) != 0 : !(Math.abs(actual - strict) <= Math.ulp(strict)))
            lib.Check.show(label, actual, "is not", strict);
        add(label, () -> special);
    }

    static void unary(double x) {
        add("whole", () -> new Object[] {Math.floor(x), Math.ceil(x), Math.rint(x), StrictMath.floor(x),
                StrictMath.ceil(x), StrictMath.rint(x)});
        add("round", () -> new Object[] {Math.round(x), Math.round((float) x)});
        add("strict", () -> new Object[] {StrictMath.sin(x), StrictMath.log(x), StrictMath.exp(x), StrictMath.pow(x, 3)});
        near("sin", Math.sin(x), StrictMath.sin(x));
        near("cos", Math.cos(x), StrictMath.cos(x));
        near("tan", Math.tan(x), StrictMath.tan(x));
        near("log", Math.log(x), StrictMath.log(x));
        near("log10", Math.log10(x), StrictMath.log10(x));
        near("exp", Math.exp(x), StrictMath.exp(x));
    }

    static void binary(double x, double y) {
        add("min and max", () -> new Object[] {Math.min(x, y), Math.max(x, y), Math.min((float) x, (float) y),
                Math.max((float) x, (float) y)});
        add("fma", () -> new Object[] {Math.fma(x, y, -x * y), Math.fma((float) x, (float) y, -1f)});
        // HotSpot takes this exponent for an odd integer, against the specification.
        if (y != 0.5 - 0x1p52) near("pow", Math.pow(x, y), StrictMath.pow(x, y));
    }

    /** Random, or with long runs of ones and zeros, which make carries travel. */
    static BigInteger number(int words) {
        byte[] bytes = bytes(4 * words);
        if (random.nextBoolean())
            for (int i = 0; i < words; i++)
                if (random.nextInt(4) > 0) Arrays.fill(bytes, 4 * i, 4 * i + 4, (byte) (random.nextInt(4) > 0 ? -1 : 0));
        return new BigInteger(1, bytes).setBit(0);
    }

    static void big(int words) {
        BigInteger a = number(words), b = number(1 + random.nextInt(words)), modulus = number(words);
        int bits = random.nextInt(100);
        add("multiply", () -> new Object[] {a.multiply(b), a.multiply(a), a.pow(2)});
        add("divide", () -> a.multiply(modulus).add(b).divideAndRemainder(b));
        add("shift", () -> new Object[] {a.shiftLeft(bits), a.shiftRight(bits), a.negate().shiftRight(bits)});
        add("modPow", () -> a.modPow(words < 40 ? number(1) : BigInteger.valueOf(5), modulus));
        add("parse", () -> new BigInteger(a.toString()).equals(a));
    }

    public static void main(String[] args) {
        List<Double> values = new ArrayList<>();
        for (double edge : EDGES) Collections.addAll(values, edge, -edge);
        for (double x : values) {
            unary(x);
            for (double y : values) binary(x, y);
        }
        for (int i = 0; i < 300; i++) {
            unary(Math.scalb(random.nextDouble() - 0.5, random.nextInt(64) - 4));
            binary(random.nextDouble() * 9, random.nextDouble() * 40 - 20);
        }
        for (int n = 0; n <= 22; n++) {
            int exponent = n;
            add("exact powers", () -> new Object[] {Math.pow(10, exponent), Math.log10(Math.pow(10, exponent))});
        }
        for (int round = 0; round < 100; round++) big(1 + round % 34);
        for (int words : new int[] {127, 512, 514}) big(words);
        report();
    }
}
