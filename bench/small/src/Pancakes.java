/** Loops: for every permutation, reverses its start until the least comes first. */
public final class Pancakes {
    private static int flips(int[] order, int[] stack) {
        for (int i = 0; i < order.length; i++) stack[i] = order[i];
        int flips = 0;
        for (int top; (top = stack[0]) != 0; flips++) {
            for (int low = 0, high = top; low < high; low++, high--) {
                int saved = stack[low];
                stack[low] = stack[high];
                stack[high] = saved;
            }
        }
        return flips;
    }

    /** Rotates ever longer starts, like an odometer. False after the last permutation. */
    private static boolean next(int[] order, int[] turns) {
        for (int length = 1; length < order.length; length++) {
            int first = order[0];
            for (int i = 0; i < length; i++) order[i] = order[i + 1];
            order[length] = first;
            if (++turns[length] <= length) return true;
            turns[length] = 0;
        }
        return false;
    }

    public static void main(String[] args) {
        Checksum sum = new Checksum();
        for (int round = 8 * Inputs.scale(args); round > 0; round--) {
            int[] order = new int[9], turns = new int[9], stack = new int[9];
            for (int i = 0; i < order.length; i++) order[i] = i;
            int most = 0, total = 0;
            do {
                int flips = flips(order, stack);
                most = Math.max(most, flips);
                total = flips - total;
            } while (next(order, turns));
            sum.add(most).add(total);
        }
        sum.print("pancakes");
    }
}
