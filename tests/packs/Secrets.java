// The optimiser folds these constants, and what it computes from them.
class Secrets {
    static final int PIN = Integer.getInteger("pin");
    static final long KEY = Long.getLong("key");
    static final String WORD = System.getProperty("word");

    static long mix(int rounds, int[] cells) {
        long sum = 0;
        for (int i = 0; i < rounds; i++) {
            sum = sum * KEY + (i ^ PIN) + (i | PIN + 1) + (sum >>> 7 ^ ~KEY);
            sum += WORD.charAt(i & 7) + (i ^ WORD.hashCode()) + (sum == KEY ? 1 : 0) + (i + 99L) % PIN;
            cells[i & 1] = PIN;
        }
        return sum + cells[0];
    }

    public static void main(String[] args) throws Exception {
        Rounds.repeat("mixed", () -> mix(20_000, new int[2]));
    }
}
