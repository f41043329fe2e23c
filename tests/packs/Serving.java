// Works until its input ends, for tools and signals. Only a local of the hot loop holds the array.
class Serving {
    static volatile boolean isDone;

    static long work(long rounds) {
        byte[] held = new byte[26];
        for (int i = 0; i < held.length; i++) held[i] = (byte) ('z' - i);
        long sum = 0;
        for (long i = 0; i < rounds && !isDone; i++) sum = sum * 31 + held[(int) i & 15];
        return sum;
    }

    public static void main(String[] args) throws Exception {
        Rounds.repeat("ready", () -> work(100_000));
        Thread worker = new Thread(() -> work(Long.MAX_VALUE));
        worker.start();
        System.in.read();
        isDone = true;
    }
}
