package mechanisms;

import static mechanisms.Bench.*;

import java.util.ArrayList;
import java.util.List;

/** Making objects and arrays that die young, that survive for a while, and that never escape. */
final class Allocation {
    record Pair(int value, Object other) {}

    static final class Wide {
        long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p;
    }

    public static void main(String[] args) throws Throwable {
        time("small object", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                Pair pair = new Pair(i, null);
                sink = pair;
                sum += pair.value();
            }
            expect(sum, sumBelow(count));
        });
        time("large object", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                Wide wide = new Wide();
                sink = wide;
                sum += wide.p + i;
            }
            expect(sum, sumBelow(count));
        });
        time("object that does not escape", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) sum += new Pair(i, null).value();
            expect(sum, sumBelow(count));
        });
        time("box", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                Integer box = i;
                sink = box;
                sum += box;
            }
            expect(sum, sumBelow(count));
        });
        List<Integer> list = new ArrayList<>(List.of(1, 2, 3, 4));
        time("iterator", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                for (int value : list) sum += value;
            }
            expect(sum, count * 10L);
        });
        Pair[] survivors = new Pair[1 << 18];
        time("object that survives", count -> {
            long sum = 0;
            for (int i = 0; i < count; i++) {
                Pair pair = new Pair(i, null);
                survivors[i & survivors.length - 1] = pair;
                sum += pair.value();
            }
            expect(sum, sumBelow(count));
        });
        for (int length : new int[] {16, 262_144}) {
            time("int[" + length + "]", count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    int[] array = new int[length];
                    sink = array;
                    sum += array.length + array[length - 1];
                }
                expect(sum, (long) count * length);
            });
            time("Object[" + length + "]", count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    Object[] array = new Object[length];
                    sink = array;
                    sum += array.length;
                }
                expect(sum, (long) count * length);
            });
            int[] original = new int[length];
            time("clone int[" + length + "]", count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    original[length - 1] = i;
                    int[] copy = original.clone();
                    sink = copy;
                    sum += copy[length - 1];
                }
                expect(sum, sumBelow(count));
            });
        }
        for (int side : new int[] {4, 256}) {
            time("int[" + side + "][" + side + "]", count -> {
                long sum = 0;
                for (int i = 0; i < count; i++) {
                    int[][] grid = new int[side][side];
                    sink = grid;
                    sum += grid[side - 1].length;
                }
                expect(sum, (long) count * side);
            });
        }
    }
}
