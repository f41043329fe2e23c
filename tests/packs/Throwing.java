// Exceptions of every origin pass through a chain of packed calls, with their traces, locals and locks.
import java.util.Arrays;

class Throwing {
    static final Object LOCK = new Object();
    static final int KINDS = 8;
    static int[] numbers = {1, 2, 3}, absent;
    static Object text = "text";
    static Object[] strings = new String[1];
    static long unwound;

    static int fail(int kind) {
        switch (kind) {
            case 1: return absent[0];
            case 2: return numbers[kind + 1];
            case 3: return 7 / (kind - 3);
            case 4: return (Integer) text;
            case 5: return new int[-kind].length;
            case 6: strings[0] = LOCK; return 0;
            case 7: throw new IllegalStateException("thrown");
            default: return kind;
        }
    }

    static int down(int depth, int kind) {
        long mine = depth;
        for (int i = 0; i < 50; i++) mine = mine * 31 + i;
        if (depth == 0) return fail(kind);
        if (depth % 3 != 0) return down(depth - 1, kind) + (int) mine;
        synchronized (LOCK) {
            try {
                return down(depth - 1, kind) + 1;
            } finally {
                unwound += mine;
            }
        }
    }

    static String round() {
        StringBuilder seen = new StringBuilder();
        unwound = 0;
        for (int kind = 1; kind < KINDS; kind++) {
            for (int i = 0; i < 100; i++) unwound += down(10, KINDS + i);
            try {
                down(10, kind);
            } catch (RuntimeException e) {
                seen.append("\n").append(e).append(Arrays.asList(e.getStackTrace()).subList(0, 13));
            }
        }
        return unwound + " " + Thread.holdsLock(LOCK) + seen;
    }

    public static void main(String[] args) throws Exception {
        Rounds.repeat("caught", Throwing::round);
    }
}
