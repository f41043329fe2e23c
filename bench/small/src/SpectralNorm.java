import java.util.Arrays;

/** Loops: the greatest singular value of a matrix whose entries are worked out as they are needed. */
public final class SpectralNorm {
    private static double entry(int i, int j) { return 1.0 / ((i + j) * (i + j + 1) / 2 + i + 1); }

    private static double[] multiply(double[] vector) {
        double[] result = new double[vector.length];
        for (int i = 0; i < vector.length; i++) {
            double sum = 0;
            for (int j = 0; j < vector.length; j++) sum += entry(i, j) * vector[j];
            result[i] = sum;
        }
        return result;
    }

    private static double[] multiplyTransposed(double[] vector) {
        double[] result = new double[vector.length];
        for (int i = 0; i < vector.length; i++) {
            for (int j = 0; j < vector.length; j++) result[i] += entry(j, i) * vector[j];
        }
        return result;
    }

    public static void main(String[] args) {
        Checksum sum = new Checksum();
        for (int round = 8 * Inputs.scale(args); round > 0; round--) {
            double[] u = new double[500 + round % 8], v = u;
            Arrays.fill(u, 1);
            for (int i = 0; i < 20; i++) {
                v = u;
                u = multiplyTransposed(multiply(v));
            }
            double uv = 0, vv = 0;
            for (int i = 0; i < u.length; i++) {
                uv += u[i] * v[i];
                vv += v[i] * v[i];
            }
            sum.add(Math.sqrt(uv / vv));
        }
        sum.print("spectrum");
    }
}
