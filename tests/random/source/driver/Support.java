package source.driver;

/** Small services for generated code. */
public final class Support {
    /** The size of each piece of litter, which no result depends on. */
    private static final int LITTER_BYTES = Integer.getInteger("litter", 8);
    private static byte[] lastLitter;

    /** What generated code throws. Without a trace it is cheap enough for loops. */
    public static final class Signal extends RuntimeException {
        public final transient Object cargo;

        public Signal(Object cargo) {
            super(null, null, false, false);
            this.cargo = cargo;
        }
    }

    /** Hides a constant from javac, so that it is left for the VM to fold. */
    public static int opaque(int value) { return value; }

    /** Allocates under a few frames full of numbers, which a collector with a wrong stack map would change. */
    public static int litter(int depth, int a, int b, int c, int d) {
        if (depth > 0) return litter(depth - 1, b, c, d, a + 8) * 3 + a + b + c + d;
        lastLitter = new byte[LITTER_BYTES];
        return a ^ b ^ c ^ d;
    }
}
