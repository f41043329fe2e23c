// Math's functions against values worked out to 50 digits, and the identities that programs count on. The
// last bit may differ between VMs, so only breaches are printed.
import static lib.Check.*;

import java.math.*;
import java.util.Random;
import java.util.function.*;

class Main {
    static final MathContext DIGITS = new MathContext(50);
    static final BigDecimal ONE = BigDecimal.ONE, TINY = ONE.movePointLeft(50);
    static final BigDecimal LN_2 = logNearOne(exact(2)), LN_10 = logNearOne(exact(1.25)).add(LN_2.multiply(exact(3)));
    static final BigDecimal HALF_PI = new BigDecimal("1.57079632679489661923132169163975144209858469968755291048747");
    static final Random random = new Random(13);

    static BigDecimal exact(double x) { return new BigDecimal(x); }

    static BigDecimal logNearOne(BigDecimal x) {
        BigDecimal power = x.subtract(ONE).divide(x.add(ONE), DIGITS), square = power.pow(2, DIGITS), sum = exact(0);
        for (int n = 1; power.abs().compareTo(TINY) > 0; n += 2, power = power.multiply(square, DIGITS))
            sum = sum.add(power.divide(BigDecimal.valueOf(n), DIGITS));
        return sum.add(sum);
    }

    static BigDecimal log(double x) {
        int exponent = Math.getExponent(x * 1.4);
        return logNearOne(exact(Math.scalb(x, -exponent))).add(LN_2.multiply(exact(exponent)), DIGITS);
    }

    /** The sum of x^n / n!, each term multiplied by signs[n % 4]. */
    static BigDecimal series(BigDecimal x, int... signs) {
        BigDecimal term = ONE, sum = exact(0);
        for (int n = 0; term.abs().compareTo(TINY) > 0; term = term.multiply(x).divide(BigDecimal.valueOf(++n), DIGITS))
            sum = sum.add(term.multiply(BigDecimal.valueOf(signs[n % 4])));
        return sum;
    }

    static BigDecimal exp(BigDecimal x) {
        return series(x.divide(exact(1024), DIGITS), 1, 1, 1, 1).pow(1024, DIGITS);
    }

    static BigDecimal sin(BigDecimal x) { return series(x.remainder(HALF_PI.multiply(exact(4))), 0, 1, 0, -1); }
    static BigDecimal cos(BigDecimal x) { return sin(x.add(HALF_PI)); }

    static void require(boolean holds, String what, double x) {
        if (!holds) show("FAILS", what, x);
    }

    static void within(String name, double ulps, DoubleUnaryOperator function, DoubleFunction<BigDecimal> truth,
            DoubleSupplier inputs, int count) {
        for (int i = 0; i < count; i++) {
            double x = inputs.getAsDouble();
            BigDecimal wanted = truth.apply(x), error = exact(function.applyAsDouble(x)).subtract(wanted).abs();
            require(error.compareTo(exact(Math.ulp(wanted.doubleValue()) * ulps)) < 0, name, x);
        }
        show(name, "within", ulps);
    }

    /** Walks through the doubles on both sides of `middle`. */
    static void rises(String name, DoubleUnaryOperator function, double middle) {
        double x = middle - 10 * Math.ulp(middle);
        for (int i = 0; i < 30; i++, x = Math.nextUp(x))
            require(function.applyAsDouble(x) <= function.applyAsDouble(Math.nextUp(x)), name + " rises", x);
    }

    static double between(double low, double high) { return low + random.nextDouble() * (high - low); }
    static double anyScale() { return Math.scalb(between(1, 2), random.nextInt(2000) - 1000); }

    static void bounds(int count) {
        within("log10 near 1", 1, Math::log10, x -> log(x).divide(LN_10, DIGITS), () -> between(0.5, 2), 10 * count);
        within("log10", 1, Math::log10, x -> log(x).divide(LN_10, DIGITS), Main::anyScale, count);
        within("log near 1", 1, Math::log, Main::log, () -> between(0.5, 2), count);
        within("log", 1, Math::log, Main::log, Main::anyScale, count);
        within("exp", 1, Math::exp, x -> exp(exact(x)), () -> between(-700, 700), count);
        within("sin", 1, Math::sin, x -> sin(exact(x)), () -> between(-1e3, 1e3), count);
        within("cos", 1, Math::cos, x -> cos(exact(x)), () -> between(-1e3, 1e3), count);
        within("tan", 1, Math::tan, x -> sin(exact(x)).divide(cos(exact(x)), DIGITS), () -> between(-9, 9), count);
        within("pow", 1, x -> Math.pow(x, 70.3), x -> exp(log(x).multiply(exact(70.3))), () -> between(0.1, 99), count);
    }

    static void identities(int count) {
        for (int n = -307; n <= 308; n++) require(Math.log10(Double.parseDouble("1e" + n)) == n, "log10(10^n)", n);
        for (int n = -1074; n <= 1023; n++) require(Math.pow(2, n) == Math.scalb(1.0, n), "2^n", n);
        for (long base = -40; base <= 40; base++)
            for (long n = 0, power = 1; n < 64 && Math.abs(power) < 1L << 53; n++, power *= base)
                require(Math.pow(base, n) == power, base + "^n", n);
        for (int i = 0; i < 100 * count; i++) {
            double x = anyScale(), angle = between(-99, 99);
            require(Math.pow(x, 1) == x && Math.pow(x, 2) == x * x && Math.pow(x, 0.5) == Math.sqrt(x), "powers", x);
            require(Math.sin(-angle) == -Math.sin(angle) && Math.cos(-angle) == Math.cos(angle)
                    && Math.tan(-angle) == -Math.tan(angle), "symmetry", angle);
        }
        for (int i = 0; i < count; i++) {
            for (double x : new double[] {anyScale(), between(0.5, 2), Math.scalb(Math.sqrt(2), i % 2000 - 1000)}) {
                rises("log10", Math::log10, x);
                rises("log", Math::log, x);
                rises("pow", base -> Math.pow(base, 0.3), x);
            }
            rises("exp", Math::exp, between(-2, 2));
            rises("sin", Math::sin, between(-1.57, 1.57));
            rises("cos", Math::cos, between(-3.14, 0));
            rises("tan", Math::tan, between(-1.57, 1.57));
        }
        rises("log10", Math::log10, Double.MIN_NORMAL);
        show("landmarks", Math.exp(1) == Math.E, Math.log(Math.E), Math.sin(Math.PI / 2), Math.cos(Math.PI),
                Math.sin(Math.PI), Math.log10(Double.MIN_VALUE), Math.log10(Double.MAX_VALUE));
    }

    static void specialCases() {
        double signalling = Double.longBitsToDouble(0x7ff0000000000001L), infinity = Double.POSITIVE_INFINITY;
        double[] special = {Double.NaN, signalling, infinity, -infinity, 0.0, -0.0, 1, -1, 0.25, -0.25, 4, -4};
        for (double x : special) {
            show("of " + x, Math.pow(x, 0.5), Math.pow(x, -0.5), Math.pow(x, 3), Math.pow(x, -3), Math.pow(x, 1e300),
                    Math.pow(x, 0), Math.pow(x, infinity), Math.pow(x, -infinity), Math.pow(x, signalling));
            if (x != 0 && Double.isFinite(x)) continue;
            show("  and", Math.sin(x), Math.cos(x), Math.tan(x), Math.exp(x), Math.log(x), Math.log10(x));
        }
        show("logarithms", Math.log(1), Math.log10(1), Math.log(-1), Math.log10(-1), Math.log10(-Double.MIN_VALUE));
        show("range of exp", Math.exp(710), Math.exp(-745), Math.exp(-746));
    }

    /** An argument asks for more samples. */
    public static void main(String[] args) {
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 100;
        bounds(count);
        identities(count);
        specialCases();
    }
}
