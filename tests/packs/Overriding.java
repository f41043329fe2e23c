// With an argument, each method that packed code takes to have one body gains another while that code runs: once
// from another thread, and once from the end of a chain of packed calls.
class Overriding {
    static class Light { boolean isRed() { return true; } }
    static class Green extends Light { boolean isRed() { return false; } }
    static class Coin { int value() { return 1; } }
    static class Gold extends Coin { int value() { return 1000; } }

    static volatile Light light = new Light();
    static volatile boolean isWaiting;
    static Coin coin = new Coin();

    static Object create(String name) {
        try {
            return Class.forName("Overriding$" + name).getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static boolean waitAtLight(long patience) {
        for (long i = 0; i < patience; i++) {
            isWaiting = true;
            if (!light.isRed()) return true;
        }
        return false;
    }

    static long descend(int depth, Runnable atBottom) {
        long sum = 0;
        if (depth > 0) sum = descend(depth - 1, atBottom);
        else atBottom.run();
        for (int i = 0; i < 500; i++) sum = sum * 3 + coin.value();
        return sum;
    }

    static boolean mints;

    public static void main(String[] args) throws Exception {
        Runnable mint = () -> { if (mints) coin = (Coin) create("Gold"); };
        Rounds.repeat("before", () -> waitAtLight(50_000) + " " + descend(200, mint));
        if (args.length == 0) return;
        isWaiting = false;
        new Thread(() -> {
            while (!isWaiting) Thread.yield();
            light = (Light) create("Green");
        }).start();
        System.out.println(waitAtLight(Long.MAX_VALUE));
        mints = true;
        System.out.println(descend(200, mint));
        mints = false;
        Rounds.repeat("after", () -> descend(200, mint));
    }
}
