/** Loops: the product of two matrices, row by column. */
public final class MatrixProduct {
    private static double[][] matrix(Inputs random, int size) {
        double[][] rows = new double[size][size];
        for (double[] row : rows) {
            for (int j = 0; j < size; j++) row[j] = random.nextInt(100) / 8.0;
        }
        return rows;
    }

    private static double[][] product(double[][] a, double[][] b) {
        int size = a.length;
        double[][] c = new double[size][size];
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                double sum = 0;
                for (int k = 0; k < size; k++) sum += a[i][k] * b[k][j];
                c[i][j] = sum;
            }
        }
        return c;
    }

    public static void main(String[] args) {
        Inputs random = new Inputs(5);
        Checksum sum = new Checksum();
        for (int round = 10 * Inputs.scale(args); round > 0; round--) {
            for (double[] row : product(matrix(random, 200), matrix(random, 200))) sum.add(row[round % 200]);
        }
        sum.print("matrices");
    }
}
