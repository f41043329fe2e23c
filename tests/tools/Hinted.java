import java.lang.management.ManagementFactory;

/** Says which of several loops still make their objects once they are optimised. */
public class Hinted {
    static final int ROUNDS = 20_000;
    static int sum;

    record Box(int value) {}

    static void hole(Object object) {}

    static void hole(long number) {}

    static void hole(double number) {}

    static void wideHole(int number, Object object) {}

    static void notEmpty(Object object) {
        sum++;
    }

    static void apart(Object object) {}

    static void plain(Object object) {}

    static void loop(int kind) {
        switch (kind) {
            case 0 -> { for (int i = 0; i < ROUNDS; i++) plain(new Box(i)); }
            case 1 -> { for (int i = 0; i < ROUNDS; i++) { hole(new Box(i)); hole(i * 3L); hole(i / 7.0); } }
            case 2 -> { for (int i = 0; i < ROUNDS; i++) wideHole(i, new Box(i)); }
            case 3 -> { for (int i = 0; i < ROUNDS; i++) notEmpty(new Box(i)); }
            default -> { for (int i = 0; i < ROUNDS; i++) apart(new Box(i)); }
        }
    }

    public static void main(String[] args) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        String[] names = {"plain", "hole", "wideHole", "notEmpty", "apart"};
        for (int kind = 0; kind < names.length; kind++) {
            long least = Long.MAX_VALUE;
            for (int run = 0; run < 20; run++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                loop(kind);
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            if (least >= 8 * ROUNDS) System.out.println(names[kind]);
        }
        System.out.println(sum == 20 * ROUNDS);
    }
}
