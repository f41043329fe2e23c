// Packed frames hold the only references to objects, while their own allocation and another thread's collect.
class Collecting {
    record Tree(Tree left, Tree right, int[] load) {}

    static Tree grow(int depth) {
        int[] load = {depth, depth * 7};
        return depth == 0 ? new Tree(null, null, load) : new Tree(grow(depth - 1), grow(depth - 1), load);
    }

    static long weigh(Tree tree) {
        return tree == null ? 1 : weigh(tree.left) * 3 + weigh(tree.right) + tree.load[1];
    }

    /** Allocates nothing, so only its polls let the collector in. */
    static long shuffle(Tree[] trees, int steps) {
        Tree held = grow(2);
        long sum = 0;
        for (int i = 0; i < steps; i++) {
            Tree next = trees[i % trees.length];
            trees[i % trees.length] = held;
            held = next;
            sum = sum * 3 + held.load[0];
        }
        return sum + weigh(held);
    }

    public static void main(String[] args) throws Exception {
        Thread collector = new Thread(() -> {
            for (;; java.util.concurrent.locks.LockSupport.parkNanos(30_000_000)) System.gc();
        });
        collector.setDaemon(true);
        collector.start();
        Rounds.repeat("trees", () -> weigh(grow(11)) + " " + shuffle(new Tree[] {grow(3), grow(4), grow(5)}, 50_000));
    }
}
