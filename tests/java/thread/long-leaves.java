// Library calls on long inputs, while another thread keeps asking this one to stop. The results must not change.
import static java.nio.charset.StandardCharsets.*;
import static lib.Check.*;

import java.util.*;
import java.util.zip.*;

class Main {
    static final int LENGTH = 300_000;
    static volatile boolean finished;

    static String results(String latin1, String utf16) {
        long[] longs = new long[LENGTH];
        Arrays.fill(longs, 7);
        long[] other = longs.clone();
        other[LENGTH - 1]++;
        Object[] objects = new Object[LENGTH];
        Arrays.fill(objects, latin1);
        Map<Integer, Integer> map = new HashMap<>(LENGTH);
        map.put(LENGTH, 1);
        map.clear();
        byte[] bytes = utf16.getBytes(UTF_8);
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        String copy = new String(latin1.toCharArray());
        return text(new Object[] {Arrays.hashCode(longs), Arrays.mismatch(longs, other), objects[LENGTH - 1] == latin1,
                map.size(), map.get(LENGTH), crc.getValue(), copy.hashCode(), copy.equals(latin1), copy.compareTo(utf16),
                copy.indexOf('c'), copy.indexOf("abc"), utf16.lastIndexOf('z'), utf16.lastIndexOf("za"),
                new String(bytes, UTF_8).equals(utf16), new StringBuilder(3 * LENGTH).append(utf16).append(copy).indexOf("c"),
                Arrays.equals(Base64.getDecoder().decode(Base64.getEncoder().encode(bytes)), bytes)});
    }

    public static void main(String[] args) throws Throwable {
        String body = "z".concat("ab".repeat(LENGTH / 2)), latin1 = body.concat("c"), utf16 = body.concat("\u0161");
        String expected = results(latin1, utf16);
        show("alone", expected);
        Thread main = Thread.currentThread();
        Thread pest = spawn(() -> {
            while (!finished) sink = main.getStackTrace();
        });
        int same = 0;
        for (int round = 0; round < 12; round++) same += results(latin1, utf16).equals(expected) ? 1 : 0;
        finished = true;
        pest.join();
        show("the same while interrupted", same);
    }
}
