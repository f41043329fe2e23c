/** Objects: evaluates and simplifies expression trees through an interface. */
public final class SyntaxTrees {
    private interface Expression {
        long evaluate(long[] variables);

        default Expression simplify() { return this; }
    }

    private record Number(long value) implements Expression {
        public long evaluate(long[] variables) { return value; }
    }

    private record Variable(int index) implements Expression {
        public long evaluate(long[] variables) { return variables[index]; }
    }

    private record Sum(Expression left, Expression right) implements Expression {
        public long evaluate(long[] variables) { return left.evaluate(variables) + right.evaluate(variables); }

        public Expression simplify() {
            Expression a = left.simplify(), b = right.simplify();
            return a instanceof Number x && b instanceof Number y ? new Number(x.value + y.value) : new Sum(a, b);
        }
    }

    private record Product(Expression left, Expression right) implements Expression {
        public long evaluate(long[] variables) { return left.evaluate(variables) * right.evaluate(variables); }

        public Expression simplify() {
            Expression a = left.simplify(), b = right.simplify();
            return a instanceof Number x && x.value == 1 ? b : new Product(a, b);
        }
    }

    private record Choice(Expression test, Expression ifEven, Expression ifOdd) implements Expression {
        public long evaluate(long[] variables) { return ((test.evaluate(variables) & 1) == 0 ? ifEven : ifOdd).evaluate(variables); }

        public Expression simplify() { return new Choice(test.simplify(), ifEven.simplify(), ifOdd.simplify()); }
    }

    private static Expression grow(Inputs random, int depth) {
        return switch (depth == 0 ? random.nextInt(2) : 2 + random.nextInt(5)) {
            case 0 -> new Number(random.nextInt(4));
            case 1 -> new Variable(random.nextInt(4));
            case 2, 3 -> new Sum(grow(random, depth - 1), grow(random, depth - 1));
            case 4, 5 -> new Product(grow(random, depth - 1), grow(random, depth - 1));
            default -> new Choice(grow(random, 0), grow(random, depth - 1), grow(random, depth - 1));
        };
    }

    public static void main(String[] args) {
        Inputs random = new Inputs(3);
        Checksum sum = new Checksum();
        for (int round = 400 * Inputs.scale(args); round > 0; round--) {
            Expression expression = grow(random, 8);
            for (int i = 0; i < 400; i++) {
                if (i % 20 == 0) expression = expression.simplify();
                sum.add(expression.evaluate(new long[] {i, round, 3, i / 16}));
            }
        }
        sum.print("syntax");
    }
}
