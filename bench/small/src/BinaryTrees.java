/** Objects: builds and walks many short-lived binary trees beside one that lasts. */
public final class BinaryTrees {
    private static final class Tree {
        final Tree left, right;

        Tree(Tree left, Tree right) {
            this.left = left;
            this.right = right;
        }

        int size() { return left == null ? 1 : 1 + left.size() + right.size(); }
    }

    private static Tree build(int depth) { return depth == 0 ? new Tree(null, null) : new Tree(build(depth - 1), build(depth - 1)); }

    public static void main(String[] args) {
        Checksum sum = new Checksum();
        Tree lasting = build(15);
        for (int round = 8 * Inputs.scale(args); round > 0; round--) {
            for (int depth = 4; depth <= 14; depth += 2) {
                long nodes = 0;
                for (int i = 0; i < 1 << 18 - depth; i++) nodes += build(depth).size();
                sum.add(nodes);
            }
        }
        sum.add(lasting.size()).print("trees");
    }
}
