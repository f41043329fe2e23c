package lib;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;

/** Folds the outcomes of many calls into one hash for each label. */
public final class Sweep {
    public static final Random random = new Random(17);
    private static final Map<String, long[]> totals = new LinkedHashMap<>();

    /** Adds the call's result, or what it threw: the class, the message and the frames above the caller's. */
    public static void add(String label, Check.Call call) {
        long[] total = totals.computeIfAbsent(label, key -> new long[3]);
        try {
            total[0] = mix(total[0], hash(call.run()));
            total[1]++;
        } catch (Throwable t) {
            total[0] = mix(mix(total[0], hash(t.getClass().getName())), hash(t.getMessage()));
            for (StackTraceElement frame : t.getStackTrace()) {
                if (frame.getClassName().equals("Main")) break;
                total[0] = mix(total[0], hash(frame.getMethodName()));
            }
            total[2]++;
        }
    }

    public static void report() {
        totals.forEach((label, total) -> Check.show(label, Long.toHexString(total[0]), total[1], "returned", total[2], "threw"));
    }

    /** Mostly from 0 to `limit`, and now and then just outside or at an extreme. */
    public static int index(int limit) {
        if (random.nextInt(24) > 0) return random.nextInt(limit + 1);
        return new int[] {-1, limit + 1, Integer.MIN_VALUE, Integer.MAX_VALUE}[random.nextInt(4)];
    }

    public static <T> T seldomNull(T value) { return random.nextInt(40) == 0 ? null : value; }

    public static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private static long mix(long hash, long value) { return (hash ^ value) * 0x100000001b3L + (hash >>> 31) + 1; }

    /** Plain loops, so that a fault in a library method cannot hide itself. */
    private static long hash(Object value) {
        long hash = 0;
        if (value instanceof CharSequence text) {
            for (int i = 0; i < text.length(); i++) hash = mix(hash, text.charAt(i));
        } else if (value instanceof byte[] array) {
            for (byte element : array) hash = mix(hash, element);
        } else if (value instanceof char[] array) {
            for (char element : array) hash = mix(hash, element);
        } else if (value instanceof Object[] array) {
            for (Object element : array) hash = mix(hash, hash(element));
        } else if (value instanceof Long number) {
            hash = number;
        } else if (value instanceof Double number) {
            hash = Double.doubleToLongBits(number);
        } else if (value != null) {
            hash = value.getClass().isArray() ? hash(Arrays.deepToString(new Object[] {value})) : value.hashCode();
        }
        return hash;
    }
}
