import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.*;
import java.util.regex.Pattern;

/**
 * Everyday kinds of computation that the workloads lack. It is not a benchmark: its census joins theirs when
 * superinstructions are chosen, so that the choice is broad.
 */
public class Kernels {
    static final Random RANDOM = new Random(1);

    static final class Body {
        double x = RANDOM.nextDouble(), y = RANDOM.nextDouble(), vx, vy, mass = 1 + RANDOM.nextDouble();
    }

    record Vector(float x, float y, float z) {
        Vector plus(Vector o) { return new Vector(x + o.x, y + o.y, z + o.z); }
        Vector times(float k) { return new Vector(x * k, y * k, z * k); }
        float dot(Vector o) { return x * o.x + y * o.y + z * o.z; }
    }

    static double orbits(Body[] bodies) {
        for (Body a : bodies) {
            for (Body b : bodies) {
                double dx = a.x - b.x, dy = a.y - b.y, squared = dx * dx + dy * dy + 0.01;
                double pull = 0.001 / (squared * Math.sqrt(squared));
                a.vx -= dx * b.mass * pull;
                a.vy -= dy * b.mass * pull;
            }
            a.x += 0.01 * a.vx;
            a.y += 0.01 * a.vy;
        }
        return bodies[0].x;
    }

    static int fractal(int size) {
        int total = 0;
        for (int row = 0; row < size; row++)
            for (int column = 0; column < size; column++) {
                double cr = 2.0 * column / size - 1.5, ci = 2.0 * row / size - 1, r = 0, i = 0;
                for (int n = 0; n < 30 && r * r + i * i <= 4; n++, total++) {
                    double next = r * r - i * i + cr;
                    i = 2 * r * i + ci;
                    r = next;
                }
            }
        return total;
    }

    static float march(Vector direction) {
        Vector at = new Vector(0, 0, -3);
        for (int step = 0; step < 200; step++) at = at.plus(direction.times(Math.abs(at.dot(at) - 1) / 50));
        return at.z;
    }

    static double product(double[][] a, double[][] b, float[] signal) {
        double[][] c = new double[a.length][a.length];
        for (int i = 0; i < a.length; i++)
            for (int j = 0; j < a.length; j++) {
                double sum = 0;
                for (int k = 0; k < a.length; k++) sum += a[i][k] * b[k][j];
                c[i][j] = sum / a.length;
            }
        for (int pass = 0; pass < 10; pass++)
            for (int i = 1; i < signal.length - 1; i++) signal[i] = (signal[i - 1] + signal[i + 1]) * 0.25f + signal[i] / 2;
        return c[1][1] + signal[9];
    }

    static int editDistance(char[] a, char[] b) {
        int[][] cost = new int[a.length + 1][b.length + 1];
        for (int i = 1; i <= a.length; i++)
            for (int j = 1; j <= b.length; j++)
                cost[i][j] = Math.min(cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1),
                        Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        return cost[a.length][b.length];
    }

    static long mixBits(byte[] data, int[] table, long[] words) {
        int crc = -1, a = 1, b = 2, c = 3;
        long state = 88172645463325252L, sum = 0;
        for (int i = 0; i + 3 < data.length; i++) {
            crc = table[(crc ^ data[i]) & 0xff] ^ crc >>> 8;
            int word = data[i] & 0xff | (data[i + 1] & 0xff) << 8 | (data[i + 2] & 0xff) << 16 | data[i + 3] << 24;
            int next = (a << 5 | a >>> 27) + (b & c | ~b & crc) + word + 0x5a827999;
            c = b ^ next >> 3;
            b = a;
            a = next;
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
            words[i % words.length] |= 1L << (int) state;
            if ((words[i >> 6 & 63] & state) != 0) sum = (sum * 31 + (state >>> 33)) % 1_000_000_007L;
        }
        return sum + a;
    }

    static int compress(byte[] data, byte[] out) {
        int[] heads = new int[4096];
        int length = 0, bits = 0, pending = 0;
        for (int at = 0; at + 2 < data.length;) {
            int hash = (data[at] * 33 + data[at + 1]) * 33 + data[at + 2] & 4095, from = heads[hash], run = 0;
            heads[hash] = at;
            while (from > 0 && at + run < data.length && run < 15 && data[from + run] == data[at + run]) run++;
            bits = bits << 9 | (run > 2 ? 256 | run << 4 | at - from & 15 : data[at] & 255);
            for (pending += 9; pending >= 8; pending -= 8) out[length++] = (byte) (bits >> pending - 8);
            at += Math.max(run, 1);
        }
        return length;
    }

    static void quicksort(int[] values, int low, int high) {
        int pivot = values[low + high >>> 1], i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot) i++;
            while (values[j] > pivot) j--;
            if (i > j) break;
            int saved = values[i];
            values[i++] = values[j];
            values[j--] = saved;
        }
        if (low < j) quicksort(values, low, j);
        if (i < high) quicksort(values, i, high);
    }

    static int queens(int size, int row, boolean[] columns, boolean[] rising, boolean[] falling) {
        int count = row == size ? 1 : 0;
        for (int c = 0; c < size && row < size; c++) {
            if (columns[c] || rising[row + c] || falling[row - c + size]) continue;
            columns[c] = rising[row + c] = falling[row - c + size] = true;
            count += queens(size, row + 1, columns, rising, falling);
            columns[c] = rising[row + c] = falling[row - c + size] = false;
        }
        return count;
    }

    static int library(String text, int[] numbers) {
        TreeMap<String, Integer> counts = new TreeMap<>();
        Pattern.compile("\\b([a-c]\\w*?)(d+|e)\\b").matcher(text).results().forEach(m -> counts.merge(m.group(1), 1, Integer::sum));
        PriorityQueue<Integer> heap = new PriorityQueue<>();
        ArrayDeque<String> queue = new ArrayDeque<>();
        BitSet seen = new BitSet();
        BigDecimal total = BigDecimal.ONE;
        for (int i = 0; i < 300; i++) {
            heap.add(numbers[i]);
            seen.set(numbers[i] & 1023);
            total = total.multiply(BigDecimal.valueOf(1000 + i, 3), MathContext.DECIMAL128);
            queue.add(i % 8 > 0 ? Double.toString(numbers[i] / 7.0) : String.format("%5d %s", i, LocalDate.ofEpochDay(i)));
        }
        while (heap.size() > 1) heap.poll();
        List<String> words = new ArrayList<>(List.of(text.toUpperCase(Locale.ROOT).split(" ")));
        Collections.sort(words);
        return counts.size() + seen.cardinality() + total.scale() + new HashSet<>(queue).size() + words.size();
    }

    public static void main(String[] args) {
        Body[] bodies = new Body[60];
        Arrays.setAll(bodies, i -> new Body());
        double[][] matrix = new double[30][];
        Arrays.setAll(matrix, i -> RANDOM.doubles(30).toArray());
        StringBuilder letters = new StringBuilder();
        RANDOM.ints(6000, 0, 7).forEach(i -> letters.append("abcde  ".charAt(i)));
        String text = letters.toString();
        byte[] data = text.getBytes();
        double result = 0;
        for (int round = 0; round < 40; round++) {
            int[] numbers = RANDOM.ints(2000).toArray();
            result += orbits(bodies) + fractal(30) + product(matrix, matrix, new float[500]) + library(text, numbers);
            for (int ray = 0; ray < 20; ray++) result += march(new Vector(0.01f * ray, 0, 1));
            result += editDistance(text.substring(0, 90).toCharArray(), text.substring(90, 200).toCharArray());
            result += mixBits(data, numbers, new long[64]) + compress(data, new byte[2 * data.length]);
            result += queens(7, 0, new boolean[7], new boolean[14], new boolean[14]);
            quicksort(numbers, 0, numbers.length - 1);
        }
        System.out.println(result);
    }
}
