// The test compiles this again with a constant, an operator and the layout of a class changed.
class Changing {
    static class Point { /* more fields */ int x = 3, y = 4; }

    static int steady(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum = sum * 31 + i;
        return sum;
    }

    static int edited(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum = sum * 1001 + i;
        return sum;
    }

    static int step(int sum, int i) { return sum * 7 - i; }

    static int inlining(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) sum = step(sum, i);
        return sum;
    }

    static int reading(Point point, int n) {
        for (int i = 0; i < n; i++) point.x = point.x * 5 + point.y;
        return point.x;
    }

    public static void main(String[] args) throws Exception {
        Rounds.repeat("sums", () -> steady(100_000) + " " + edited(100_000) + " " + inlining(100_000) + " "
                                    + reading(new Point(), 100_000));
    }
}
