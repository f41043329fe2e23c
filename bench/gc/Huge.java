/**
 * Keeps LIVE_GB alive through major collections that have to move it: java -Xmx20g Huge 16
 *
 * <p>Each round replaces a tenth of the entries, scattered over the whole heap, and collects. The checksum of what is
 * in the heap must equal one that is worked out without it.
 */
public final class Huge {
    static final int ROUNDS = 3;
    static final int PERIOD = 10;

    record Entry(long seed, long[] words, Entry neighbour) {}

    /** Mostly up to 8 KB, and one in 1024 up to 1 MB. */
    static int length(long seed) {
        return 1 + (int) (seed >>> 40) % ((seed & 1023) == 0 ? 131072 : 1024);
    }

    static long seed(int key, int rounds) {
        return Churn.mix(key % PERIOD < rounds ? ~key : key);
    }

    static Entry entry(long seed) {
        long[] words = new long[length(seed)];
        words[0] += seed;
        words[words.length - 1] += seed;
        return new Entry(seed, words, new Entry(~seed, words, null));
    }

    public static void main(String[] args) {
        int count = 0;
        for (long bytes = 0; bytes < Long.parseLong(args[0]) << 30; count++) bytes += 8L * length(seed(count, 0));
        Entry[] entries = new Entry[count];
        for (int key = 0; key < count; key++) entries[key] = entry(seed(key, 0));
        for (int round = 1; round <= ROUNDS; round++) {
            for (int key = round - 1; key < count; key += PERIOD) entries[key] = entry(seed(key, round));
            System.gc();
            long found = 0, expected = 0;
            for (int key = 0; key < count; key++) {
                Entry entry = entries[key];
                long[] words = entry.neighbour.words;
                long seed = seed(key, round);
                found = found * 31 + entry.words[0] + words[words.length - 1] + ~entry.neighbour.seed + words.length;
                expected = expected * 31 + seed * (length(seed) == 1 ? 5 : 3) + length(seed);
            }
            long usedMb = (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory()) >> 20;
            System.out.printf("round %d: %d MB used, checksum %016x%n", round, usedMb, found);
            if (found != expected) throw new IllegalStateException("expected " + Long.toHexString(expected));
        }
        System.out.printf("peak_rss_mb %.0f%n", Churn.peakRssMb());
    }
}
