/** Loops: a bitmap of the Mandelbrot set. */
public final class Mandelbrot {
    private static boolean stays(double cr, double ci) {
        double r = 0, i = 0, rr = 0, ii = 0;
        for (int n = 0; n < 50; n++) {
            i = 2 * r * i + ci;
            r = rr - ii + cr;
            rr = r * r;
            ii = i * i;
            if (rr + ii > 4) return false;
        }
        return true;
    }

    public static void main(String[] args) {
        Checksum sum = new Checksum();
        for (int round = 8 * Inputs.scale(args); round > 0; round--) {
            int size = 512 + round % 8 * 8;
            byte[] bitmap = new byte[size * size / 8];
            for (int y = 0; y < size; y++) {
                for (int x = 0; x < size; x++) {
                    if (stays(2.0 * x / size - 1.5, 2.0 * y / size - 1)) bitmap[(y * size + x) / 8] |= (byte) (128 >> x % 8);
                }
            }
            sum.add(bitmap);
        }
        sum.print("fractal");
    }
}
